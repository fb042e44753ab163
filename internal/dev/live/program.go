package live

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// programDir holds the examples that BuildPrograms built.
var programDir string

// BuildPrograms builds the examples, runs the tests, and removes the examples again.
// TestMain calls it, and exits with the code that it returns.
func BuildPrograms(m *testing.M) int {
	var err error
	programDir, err = os.MkdirTemp("", "programs")
	if err != nil {
		fmt.Println(err)
		return 1
	}
	defer func() { _ = os.RemoveAll(programDir) }()

	build := exec.Command("go", "build", "-o", programDir, "github.com/hivebridge/hivebridge/examples/...")
	if out, err := build.CombinedOutput(); err != nil {
		fmt.Printf("%v\n%s", err, out)
		return 1
	}
	return m.Run()
}

// Program is one run of an example.
type Program struct {
	*exec.Cmd
	Out bytes.Buffer // stdout
	Log bytes.Buffer // stderr
	t   testing.TB
}

// Example prepares a run that sees none of the user's servers or Hadoop settings.
func Example(t testing.TB, name string, args ...string) *Program {
	cmd := exec.CommandContext(t.Context(), filepath.Join(programDir, name), args...)
	p := &Program{Cmd: cmd, t: t}
	p.Stdout = &p.Out
	p.Stderr = &p.Log
	p.Env = append(os.Environ(),
		"HIVE_URL=",
		"MYSQL_DSN=",
		"HBASE_ZK=",
		"HDFS_ADDR=",
		"HADOOP_USER_NAME=",
		"HADOOP_CONF_DIR="+t.TempDir(),
	)
	return p
}

// With adds environment variables, each as NAME=value.
func (p *Program) With(variables ...string) *Program {
	p.Env = append(p.Env, variables...)
	return p
}

// Input sets stdin.
func (p *Program) Input(text string) *Program {
	p.Stdin = strings.NewReader(text)
	return p
}

// Exits runs the program, or waits for it if it has started, and returns its stdout.
// It fails the test unless the program exits with code and its stderr holds each piece.
func (p *Program) Exits(code int, pieces ...string) string {
	p.t.Helper()
	if p.Process == nil {
		Must(p.t, p.Start())
	}
	_ = p.Wait() // the exit code says more

	if p.ProcessState.ExitCode() != code {
		p.t.Fatalf("%q ended with %v, not %d:\n%.3000s", p.Args, p.ProcessState, code, &p.Log)
	}
	for _, piece := range pieces {
		if !strings.Contains(p.Log.String(), piece) {
			p.t.Errorf("%q did not say %q:\n%.3000s", p.Args, piece, &p.Log)
		}
	}
	return p.Out.String()
}

// File writes a file in a new folder, and returns its path.
func File(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
