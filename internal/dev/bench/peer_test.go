//go:build bench && linux

package bench

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

// hostPort finds the server in a URL or DSN, for the peers that take it in another form.
var hostPort = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// peer returns the command line of duckdb, jq or mysql.
func peer(b *testing.B, name string) []string {
	servers, err := stack.Open(os.Stderr)
	live.Must(b, err)
	path, err := servers.Peer(b.Context(), name)
	live.Must(b, err)
	return []string{path}
}

// command adds arguments to a command line.
func command(argv []string, args ...string) *exec.Cmd {
	return exec.Command(argv[0], slices.Concat(argv[1:], args)...)
}
