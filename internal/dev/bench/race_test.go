//go:build bench && linux

package bench

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

var rounds = flag.Int("rounds", 5, "how often each contender runs")

func TestMain(m *testing.M) { os.Exit(live.BuildPrograms(m)) }

// A result is one run. Its cost is scaled to the whole job if it ran on a sample.
type result struct {
	cost   time.Duration
	peakMB float64 // of a process
	output string  // a checksum; contenders with one sample must agree
	sample int
}

type contender struct {
	name string
	run  func() result
}

// race runs the contenders in turn, round after round, and prints how the first few compare with the rest.
func race(b *testing.B, ours int, contenders ...contender) {
	results, outputs := make([][]result, len(contenders)), map[int]string{}
	for range *rounds {
		for i, c := range contenders {
			r := c.run()
			if first, ok := outputs[r.sample]; ok && first != r.output || r.output == "" {
				b.Fatalf("%s gave %q, not %q", c.name, r.output, first)
			}
			results[i], outputs[r.sample] = append(results[i], r), r.output
		}
	}
	median := func(of func(round int) float64) float64 {
		values := make([]float64, *rounds)
		for round := range values {
			values[round] = of(round)
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	fmt.Printf("\n%s\n", b.Name())
	for i, c := range contenders {
		fmt.Printf("  %-28s %8.2f s", c.name, median(func(n int) float64 { return results[i][n].cost.Seconds() }))
		if results[i][0].peakMB > 0 {
			fmt.Printf(" %5.0f MB", median(func(n int) float64 { return results[i][n].peakMB }))
		}
		for j := 0; j < ours && i >= ours; j++ {
			fmt.Printf("   %s is %.2f times as fast", contenders[j].name, median(func(n int) float64 { return float64(results[i][n].cost) / float64(results[j][n].cost) }))
		}
		fmt.Println()
	}
}

func timed(fn func()) time.Duration {
	start := time.Now()
	fn()
	return time.Since(start)
}

func ownCPU(fn func()) time.Duration {
	used := func() time.Duration {
		var u syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &u)
		return time.Duration(u.Utime.Nano() + u.Stime.Nano())
	}
	before := used()
	fn()
	return used() - before
}

// process watches /proc for the peak memory, since a child's rusage starts from that of its parent.
func process(b *testing.B, cmd *exec.Cmd) (r result) {
	var out, log bytes.Buffer
	if cmd.Stderr = &log; cmd.Stdout == nil {
		cmd.Stdout = &out
	}
	start, done := time.Now(), make(chan error)
	live.Must(b, cmd.Start())
	go func() { done <- cmd.Wait() }()
	for {
		select {
		case err := <-done:
			if err != nil {
				b.Fatalf("%.300q: %v\n%.3000s", cmd.Args, err, &log)
			}
			r.cost, r.output = time.Since(start), out.String()
			return r
		case <-time.After(20 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			var kB float64
			_, peak, _ := strings.Cut(string(status), "VmHWM:")
			_, _ = fmt.Sscan(peak, &kB)
			r.peakMB = max(r.peakMB, kB/1000)
		}
	}
}

func command(argv []string, args ...string) *exec.Cmd {
	return exec.Command(argv[0], slices.Concat(argv[1:], args)...)
}

func peer(b *testing.B, name string) []string {
	servers, err := stack.Open(os.Stderr)
	live.Must(b, err)
	path, err := servers.Peer(b.Context(), name)
	live.Must(b, err)
	return []string{path}
}
