//go:build integration && unix

package faults

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

var (
	trials = flag.Int("trials", 0, "how many trials to run; the default is one for each scenario")
	seed   = flag.Uint64("seed", 1, "the seed of the first trial")
)

// patience is each client's limit for a reply. A run that takes hangLimit has hung.
const (
	patience  = 3 * time.Second
	hangLimit = 90 * time.Second
)

func TestMain(m *testing.M) { os.Exit(live.BuildPrograms(m)) }

// A job writes one version of its data over another.
type job struct {
	run func(ctx context.Context, version int) error
	// program is the same job as a command, if there is one.
	program func(t *testing.T, version int) *live.Program
	// state returns the version that the target holds whole, or -1.
	state func() int
	// partial says that a failure may leave some of the rows, and mayLand that it may leave all of them.
	partial, mayLand bool
	// leftovers returns temporary files and tables.
	leftovers func() []string
	networks  []*Network

	version int
	took    time.Duration
	traffic map[*Network]int64
}

type trial struct {
	*testing.T
	*job
	random *rand.Rand
	ctx    context.Context
	killed bool // so its outcome is whatever it had reached
	missed bool // the job ended before the fault could strike
}

type scenario struct {
	name string
	job  *job
	run  func(*trial) error
}

func (j *job) measure(t *testing.T) {
	for range 2 { // the first run warms the servers
		j.version++
		start := time.Now()
		live.Must(t, j.run(t.Context(), j.version))
		j.took, j.traffic = time.Since(start), map[*Network]int64{}
		for _, n := range j.networks {
			j.traffic[n], _ = n.Arm(nil)
		}
	}
}

func (t *trial) moment() time.Duration { return time.Duration(t.random.Int64N(int64(t.took))) }

func (t *trial) under(n *Network, f Fault) error {
	n.Arm(&f)
	err := t.run(t.ctx, t.version)
	_, t.missed = n.Arm(nil)
	return err
}

func atRandomByte(n *Network, kind Kind) func(*trial) error {
	return func(t *trial) error { return t.under(n, Fault{Kind: kind, After: t.random.Int64N(t.traffic[n])}) }
}

func cancelled(t *trial) error {
	ctx, cancel := context.WithTimeout(t.ctx, t.moment())
	defer cancel()
	err := t.run(ctx, t.version)
	t.missed = err == nil
	return err
}

func killed(t *trial) error {
	p := t.program(t.T, t.version)
	live.Must(t.T, p.Start())
	defer time.AfterFunc(t.moment(), func() { _ = p.Process.Kill() }).Stop()
	err := p.Wait()
	t.killed, t.missed = true, err == nil
	return err
}

// diskFull limits the size of files, which fails a write as a full disk does and needs no privilege.
func diskFull(t *trial) error {
	p := t.program(t.T, t.version)
	p.Path, p.Args = "/bin/sh", append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, t.random.IntN(60)), "sh"}, p.Args...)
	p.Exits(1, "file too large")
	return errors.New(p.Log.String())
}

func twoCopies(t *trial) error {
	first, second := t.program(t.T, t.version), t.program(t.T, t.version)
	live.Must(t.T, first.Start())
	time.Sleep(t.moment() / 4)
	second.Exits(0)
	first.Exits(0)
	return nil
}

func TestCampaign(t *testing.T) {
	scenarios := append(append(exportScenarios(t), logScenarios(t)...), hbaseScenarios(t)...)
	outcomes := map[string]int{}
	for i := range max(*trials, len(scenarios)) {
		s, number := scenarios[i%len(scenarios)], *seed+uint64(i)
		t.Run(fmt.Sprintf("%s, seed %d", s.name, number), func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), hangLimit)
			defer cancel()
			outcomes[(&trial{T: t, job: s.job, random: rand.New(rand.NewPCG(number, 0)), ctx: ctx}).check(s)]++
		})
	}
	t.Logf("%d scenarios: %v", len(scenarios), outcomes)
}

func (t *trial) check(s scenario) (outcome string) {
	before := goleak.IgnoreCurrent()
	t.version++
	err := s.run(t)
	if t.ctx.Err() != nil {
		t.Fatal("the job hung:", err)
	}
	unknown := errors.Is(err, mysqlsink.ErrOutcomeUnknown) || t.killed || t.mayLand
	switch state := t.state(); {
	case err == nil && state != t.version:
		t.Errorf("success was claimed, and the target is at %d, not %d", state, t.version)
	case t.missed:
		outcome = "ended before the fault"
	case err == nil:
		outcome = "succeeded"
	case t.partial:
		outcome = "failed, some rows written"
	case state == t.version-1:
		outcome = "failed, old"
	case state == t.version && unknown:
		outcome = "failed, new"
	default:
		t.Errorf("after %v, the target is at %d, not %d", err, state, t.version-1)
	}
	if err := t.run(t.ctx, t.version); err != nil || t.state() != t.version {
		t.Fatalf("the rerun gave %v, and the target is at %d, not %d", err, t.state(), t.version)
	}
	if left := t.leftovers(); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	if t.partial && !strings.HasSuffix(s.name, "cancelled") { // gohbase's leaks on a failed network are the documented exception
		return outcome
	}
	t.awaitHangUps()
	// The checks' own HBase client may reconnect, so a connection's two goroutines are left to the proxies, which only the job uses.
	const connection = "github.com/tsuna/gohbase/region.(*client)."
	goleak.VerifyNone(t, before, goleak.IgnoreAnyFunction(connection+"processRPCs"), goleak.IgnoreAnyFunction(connection+"receiveRPCs"))
	t.awaitHangUps() // of a dial that was still under way
	return outcome
}

func (t *trial) awaitHangUps() {
	for _, n := range t.networks {
		for n.Open() > 0 && t.ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		if n.Open() > 0 {
			t.Fatal("a connection is left open")
		}
	}
}

func names(t *testing.T, dir string, keep ...string) (found []string) {
	entries, err := os.ReadDir(dir)
	live.Must(t, err)
	for _, e := range entries {
		if len(keep) == 0 || e.Name() != keep[0] {
			found = append(found, e.Name())
		}
	}
	return found
}

func proxy(t *testing.T, n *Network, target string) string {
	address, err := n.Proxy(target)
	live.Must(t, err)
	t.Cleanup(n.Close)
	return address
}
