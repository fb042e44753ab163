//go:build unix

package examples

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
)

func TestATimeoutEndsAJobWhoseStdoutIsAlreadyFull(t *testing.T) {
	for _, name := range []string{"hbasetable", "nightly"} {
		r, w, err := os.Pipe()
		live.Must(t, err)
		t.Cleanup(func() { _, _ = r.Close(), w.Close() })

		// This write fills the pipe, and then waits until its deadline.
		live.Must(t, w.SetWriteDeadline(time.Now().Add(200*time.Millisecond)))
		_, _ = w.Write(make([]byte, 4<<20))

		p := live.Example(t, name, "--dry-run", "--timeout", "200ms")
		p.Stdout = w
		p.Exits(1, "timed out after 200ms")
	}
}

func TestATimeoutEndsTheWaitForAReaderOfTheRejectFile(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "rejects")
	live.Must(t, syscall.Mkfifo(pipe, 0o600))

	live.Example(t, "json2hive", "--src", "json2hive/sample.log", "--reject-file", pipe, "--timeout", "200ms").
		Exits(1, "timed out after 200ms")
}
