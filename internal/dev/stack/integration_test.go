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

// listeningSockets maps each listening TCP socket, as /proc/PID/fd names it, to its address in hex.
func listeningSockets(t *testing.T) map[string]string {
	// The columns of /proc/net/tcp, and the state of a socket that listens.
	const (
		addressColumn = 1
		stateColumn   = 3
		inodeColumn   = 9
		stateListen   = "0A"
	)

	ipv4, err := os.ReadFile("/proc/net/tcp")
	if err != nil {
		t.Skip("only Linux lists its sockets here")
	}
	ipv6, _ := os.ReadFile("/proc/net/tcp6")

	addresses := map[string]string{}
	for line := range strings.Lines(string(ipv4) + string(ipv6)) {
		fields := strings.Fields(line)
		if fields[stateColumn] == stateListen {
			addresses["socket:["+fields[inodeColumn]+"]"] = fields[addressColumn]
		}
	}
	return addresses
}

func TestServersListenOnLoopbackOnly(t *testing.T) {
	const loopbackInHex = "0100007F:"

	addresses := listeningSockets(t)
	s, err := Open(io.Discard)
	must(t, err)
	servers, err := os.ReadDir(s.path("run"))
	must(t, err)

	found := 0
	for _, server := range servers {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", s.pid(t, server.Name())))
		for _, descriptor := range descriptors {
			socket, _ := os.Readlink(descriptor)
			address, ok := addresses[socket]
			if !ok {
				continue
			}
			found++
			if !strings.Contains(address, loopbackInHex) {
				t.Errorf("%s listens on %s", server.Name(), address)
			}
		}
	}
	if found == 0 {
		t.Error("no server is running")
	}
}

func TestAStackReusesRecoversAndStopsWhatItStarted(t *testing.T) {
	// This is a second stack, with MySQL alone, which shares the first one's downloads.
	first, err := Open(io.Discard)
	must(t, err)
	s := &Stack{dir: t.TempDir(), progress: io.Discard}
	must(t, os.Mkdir(s.path("run"), 0o700))
	must(t, os.MkdirAll(first.path("tools"), 0o700))
	must(t, os.Symlink(first.path("tools"), s.path("tools")))
	defer func() { must(t, s.Down(t.Context())) }()

	// A borrower uses a server that is up, and leaves it so.
	must(t, s.Up(t.Context(), MySQL))
	pid := s.pid(t, MySQL)
	release, err := s.Borrow(t.Context(), MySQL)
	must(t, err)
	must(t, release())
	if !s.running(MySQL) || s.pid(t, MySQL) != pid {
		t.Fatal("a borrower restarted or stopped a server that was up")
	}

	must(t, killGroup(pid))
	for s.running(MySQL) {
		time.Sleep(10 * time.Millisecond)
	}

	// After that crash, a borrower starts a server of its own, and stops it again.
	release, err = s.Borrow(t.Context(), MySQL)
	must(t, err)
	_, _, err = s.Address(MySQL)
	must(t, err)
	must(t, release())
	if s.running(MySQL) {
		t.Error("the borrower left its server running")
	}
}
