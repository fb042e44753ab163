//go:build integration

package stack

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *Stack) pid(t *testing.T, name string) int {
	text, err := os.ReadFile(s.runPath(name, pidFile))
	must(t, err)
	pid, _ := strconv.Atoi(string(text))
	return pid
}

func TestServersListenOnLoopbackOnly(t *testing.T) {
	table, err := os.ReadFile("/proc/net/tcp")
	if err != nil {
		t.Skip("only Linux lists its sockets here")
	}
	more, _ := os.ReadFile("/proc/net/tcp6")
	listening := map[string]string{}
	for line := range strings.Lines(string(table) + string(more)) {
		if f := strings.Fields(line); f[3] == "0A" {
			listening["socket:["+f[9]+"]"] = f[1]
		}
	}
	s, err := Open(io.Discard)
	must(t, err)
	entries, err := os.ReadDir(s.path("run"))
	must(t, err)
	found := 0
	for _, e := range entries {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", s.pid(t, e.Name())))
		for _, d := range descriptors {
			socket, _ := os.Readlink(d)
			if address, ok := listening[socket]; ok {
				if found++; !strings.Contains(address, "0100007F:") {
					t.Errorf("%s listens on %s", e.Name(), address)
				}
			}
		}
	}
	if found == 0 {
		t.Error("no server is running")
	}
}

// A second stack, with MySQL alone, which shares the first one's downloads.
func TestAStackReusesRecoversAndStopsWhatItStarted(t *testing.T) {
	first, err := Open(io.Discard)
	must(t, err)
	s := &Stack{dir: t.TempDir(), progress: io.Discard}
	must(t, os.Mkdir(s.path("run"), 0o700))
	must(t, os.MkdirAll(first.path("tools"), 0o700))
	must(t, os.Symlink(first.path("tools"), s.path("tools")))
	defer func() { must(t, s.Down(t.Context())) }()

	must(t, s.Up(t.Context(), MySQL))
	kept := s.pid(t, MySQL)
	release, err := s.Borrow(t.Context(), MySQL)
	must(t, err)
	if must(t, release()); !s.running(MySQL) || s.pid(t, MySQL) != kept {
		t.Fatal("a borrower restarted or stopped a server that was up")
	}
	for must(t, killGroup(kept)); s.running(MySQL); {
		time.Sleep(10 * time.Millisecond)
	}
	release, err = s.Borrow(t.Context(), MySQL)
	must(t, err)
	_, _, err = s.Address(MySQL)
	must(t, err)
	if must(t, release()); s.running(MySQL) {
		t.Error("the borrower left its server running")
	}
}
