//go:build bench && linux

package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
)

// wallTime returns how long fn takes.
func wallTime(fn func()) time.Duration {
	start := time.Now()
	fn()
	return time.Since(start)
}

// cpuTime returns how much CPU this process uses while fn runs.
func cpuTime(fn func()) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}

	before := used()
	fn()
	return used() - before
}

// runProcess runs cmd, and returns its time and its peak memory.
// The result's output is its stdout, unless cmd sends that elsewhere.
func runProcess(b *testing.B, cmd *exec.Cmd) result {
	const memoryPollInterval = 20 * time.Millisecond

	var stdout, stderr bytes.Buffer
	cmd.Stderr = &stderr
	if cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}

	done := make(chan error)
	start := time.Now()
	live.Must(b, cmd.Start())
	go func() { done <- cmd.Wait() }()

	var peakMB float64
	for {
		select {
		case err := <-done:
			if err != nil {
				b.Fatalf("%.300q: %v\n%.3000s", cmd.Args, err, &stderr)
			}
			cost := time.Since(start)
			return result{cost: cost, peakMB: peakMB, output: stdout.String()}
		case <-time.After(memoryPollInterval):
			peakMB = max(peakMB, peakMemoryMB(cmd.Process.Pid))
		}
	}
}

// peakMemoryMB returns the most memory that a process has held so far, or 0 if it has ended.
// It reads /proc, since a child's rusage starts from that of its parent.
func peakMemoryMB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")

	var kB float64
	_, _ = fmt.Sscan(peak, &kB)
	return kB / 1000
}
