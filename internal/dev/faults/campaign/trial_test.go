//go:build integration && unix

package campaign

import (
	"context"
	"math/rand/v2"
	"runtime/pprof"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/faults/job"
	"github.com/hivebridge/hivebridge/internal/dev/faults/model"
	"github.com/hivebridge/hivebridge/internal/dev/live"
)

const (
	// hangLimit is how long a trial may take before it counts as hung.
	hangLimit = 5 * time.Minute
	// attempts is how often a trial aims its fault, each time earlier, at a job that ends before the fault strikes.
	attempts = 3
)

// A trial is one run of a job under a fault, with the checks and the rerun that follow.
type trial struct {
	*testing.T
	*fixture
	ctx context.Context
	// job writes the trial's version. A fault may change it.
	job job.Job
	// label marks the goroutines of the job.
	label string

	random *rand.Rand
	reach  float64 // the share of the run within which the fault is aimed

	missed       bool // the job ended before the fault could strike
	serverFailed bool // the fault has struck a connection or a server
}

func runSeed(t *testing.T, f *fixture, fault fault, seed uint64) (outcome string) {
	ctx, cancel := context.WithTimeout(t.Context(), hangLimit)
	defer cancel()

	reach := 1.0
	for range attempts {
		attempt := &trial{T: t, fixture: f, ctx: ctx, random: rand.New(rand.NewPCG(seed, 0)), reach: reach}
		outcome = attempt.check(fault)
		if outcome != missed {
			break
		}
		reach /= 2
	}
	return outcome
}

// position returns how far into the run a fault strikes, from 0 to 1.
// It is a share, so that the seed decides it whatever the machine's speed.
func (t *trial) position() float64 { return t.random.Float64() * t.reach }

// check runs the job under the fault, and checks that it told the truth, can be rerun, and leaves nothing behind.
func (t *trial) check(fault fault) (outcome string) {
	before := t.beginVersion()
	connections := t.openConnections()

	result := fault.inject(t)
	if t.ctx.Err() != nil {
		t.Fatal("the job hung:", result.Err)
	}
	if result.Failed() {
		t.Logf("the job's error: %.300s", result.Err)
	}
	t.checkLeaks(connections)

	after := t.look(result.Unsure || result.Killed || result.Cancelled)
	states := t.judge(result, before, after)
	couldCleanUp := !result.Killed && !result.Cancelled && !t.serverFailed
	keepsFilesForRerun := result.Failed() && t.job.Program == job.Import
	if couldCleanUp && !keepsFilesForRerun {
		t.checkNoStrays(after, nil)
	}
	if t.missed && !result.Failed() {
		return missed
	}

	t.rerun(result, before, states)
	if t.missed {
		return missed
	}
	return outcomeOf(result, states)
}

// beginVersion prepares the job of the next version, and returns what it will find.
func (t *trial) beginVersion() view {
	t.template.Input.Version++
	t.job = t.template
	t.label = newLabel()
	for _, prepare := range t.preparations {
		live.Must(t, prepare(t.ctx, t.job.Input))
	}
	return t.look(false)
}

// rerun runs the job with no fault, which must give the result of one clean run.
func (t *trial) rerun(first job.Result, before view, states []model.State) {
	t.job = t.template
	if t.job.To[0].Mode == model.Append && !t.resumes() && states[0] == model.New {
		// As the error advises, a user would look first, and not append the rows again.
		before = t.beginVersion()
	}

	if result := t.run(t.ctx); result.Failed() {
		t.Fatal("the rerun failed:", result.Err)
	}
	after := t.look(false)
	for i, target := range t.targets {
		want, _ := target.guarantee.Mode.Apply(before.targets[i].Rows, target.input(t.job.Input))
		if found := after.targets[i].Rows; !model.Equal(found, want) {
			t.Fatalf("the rerun differs from one clean run: %s", model.Difference(want, found))
		}
	}
	t.checkOutside(before, after)
	t.checkNoStrays(after, &first)
}

// resumes reports whether the job knows by itself what an earlier run has appended.
func (t *trial) resumes() bool { return t.job.Program == job.Backfill || t.job.Program == job.Import }

// run runs the job in this process. Its goroutines carry a label, by which checkLeaks finds them.
func (t *trial) run(ctx context.Context) (result job.Result) {
	pprof.Do(ctx, pprof.Labels("run", t.label), func(ctx context.Context) { result = t.job.Run(ctx) })
	return result
}

// start runs the job in another process.
func (t *trial) start(fileSizeLimit uint64) *job.Process {
	process, err := t.job.Start(t.ctx, fileSizeLimit)
	live.Must(t, err)
	return process
}

func (t *trial) wait(process *job.Process) job.Result {
	result, err := process.Wait()
	live.Must(t, err)
	return result
}

// mustSucceed is for a fault that the job must outlast.
func (t *trial) mustSucceed(result job.Result) job.Result {
	if result.Failed() {
		t.Fatal("the job should have succeeded:", result.Err)
	}
	return result
}
