package live

import (
	"os"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

// Java compiles a program of one file, and returns the command line that runs it.
// pom names the stack's POM whose jars the program needs, or is empty.
func Java(t testing.TB, pom, source string) []string {
	t.Helper()
	servers, err := stack.Open(os.Stderr)
	Must(t, err)
	argv, err := servers.CompileJava(t.Context(), pom, source, t.TempDir())
	Must(t, err)
	return argv
}
