//go:build integration && unix

package campaign

import (
	"fmt"
	"os"
	"path"
	"runtime/pprof"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/faults/job"
	"github.com/hivebridge/hivebridge/internal/dev/live"
)

// leakLimit is how long goroutines and connections may take to end, on a busy machine.
const leakLimit = time.Minute

// eventually reports whether isDone comes true within leakLimit.
func eventually(isDone func() bool) bool {
	for start := time.Now(); time.Since(start) < leakLimit; time.Sleep(5 * time.Millisecond) {
		if isDone() {
			return true
		}
	}
	return false
}

func (f *fixture) openConnections() map[server]int64 {
	open := map[server]int64{}
	for name, n := range f.networks {
		open[name] = n.Open()
	}
	return open
}

// checkLeaks fails the trial if the job has left a goroutine or a connection.
// It thus also waits until the servers have read all that the job has sent.
func (t *trial) checkLeaks(openBefore map[server]int64) {
	// gohbase leaks when the cluster or the network fails, which is the documented exception.
	gohbaseMayLeak := t.serverFailed && t.networks[hbase] != nil
	if !gohbaseMayLeak && !eventually(func() bool { return t.goroutinesOfJob() == "" }) {
		t.Fatalf("a goroutine is left:\n%s", t.goroutinesOfJob())
	}

	for name, n := range t.networks {
		isAlsoHives := name == hdfs && t.job.From.Reader == job.HiveRead
		if isAlsoHives || (name == hbase && gohbaseMayLeak) {
			continue
		}
		if !eventually(func() bool { return n.Open() <= openBefore[name] }) {
			t.Fatalf("a connection to %s is left open", name)
		}
	}
}

var labelCount atomic.Int64

// newLabel returns a label that no earlier job had, since what gohbase leaks keeps its label until the campaign ends.
func newLabel() string { return fmt.Sprint("job-", labelCount.Add(1)) }

// goroutinesOfJob returns the stacks of the goroutines that the trial's job has started.
func (t *trial) goroutinesOfJob() (stacks string) {
	var profile strings.Builder
	live.Must(t, pprof.Lookup("goroutine").WriteTo(&profile, 1))
	for stack := range strings.SplitSeq(profile.String(), "\n\n") {
		if strings.Contains(stack, strconv.Quote(t.label)) {
			stacks += stack + "\n"
		}
	}
	return stacks
}

// checkNoStrays fails the trial if a temporary file or table is left.
// After a rerun, first is the result of the run before it. What the docs say that one may leave is deleted instead.
func (t *trial) checkNoStrays(v view, first *job.Result) {
	mayHaveLeft := first != nil && (first.Killed || first.Cancelled || t.serverFailed)

	var left []string
	for i, target := range t.targets {
		for _, name := range v.targets[i].Strays {
			if !mayHaveLeft || !t.deleteIfDocumented(target, name) {
				left = append(left, name)
			}
		}
	}
	left = append(left, t.stagedOnHDFS(mayHaveLeft)...)

	entries, err := os.ReadDir(t.job.TempDir)
	live.Must(t, err)
	for _, entry := range entries {
		left = append(left, entry.Name())
	}
	if len(left) > 0 {
		t.Fatalf("left behind: %q", left)
	}
}

// deleteIfDocumented deletes a stray of a kind that no later run clears away.
func (t *trial) deleteIfDocumented(target target, name string) (deleted bool) {
	isDraft := strings.Contains(name, ".draft-") || strings.Contains(name, ".claim-")
	if target.parentOnHDFS == "" || !isDraft {
		return false
	}
	live.Must(t, t.hdfs.RemoveAll(path.Join(target.parentOnHDFS, name)))
	return true
}

// stagedOnHDFS lists the staging folder.
// The next bulk load clears it, but that of a Hive load is for the user to delete.
func (t *trial) stagedOnHDFS(mayHaveLeft bool) (names []string) {
	if t.job.StagingDir == "" {
		return nil
	}
	entries, err := t.hdfs.ReadDir(t.job.StagingDir)
	live.Must(t, err)
	for _, entry := range entries {
		if mayHaveLeft && t.job.To[0].Store == job.Hive {
			live.Must(t, t.hdfs.RemoveAll(path.Join(t.job.StagingDir, entry.Name())))
		} else {
			names = append(names, entry.Name())
		}
	}
	return names
}
