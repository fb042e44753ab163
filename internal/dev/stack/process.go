package stack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// The files in a process's folder.
const (
	logFile   = "server.log"
	pidFile   = "pid"
	keepFile  = "keep"  // Up asked for this process
	readyFile = "ready" // it has answered once
	// The server inherits a lock on aliveFile. A process id can be reused; a lock ends with its holder.
	aliveFile = "alive"
)

const bootTimeout = 4 * time.Minute

func (s *Stack) running(name string) bool { return isLocked(s.runPath(name, aliveFile)) }

// launch starts p in an empty folder, so nothing that a killed run left can be in its way.
func (s *Stack) launch(ctx context.Context, p process) error {
	if err := os.RemoveAll(s.runPath(p.name)); err != nil {
		return err
	}
	if err := os.MkdirAll(s.runPath(p.name, "tmp"), 0o700); err != nil {
		return err
	}
	argv, err := p.command(ctx, s, p)
	if err != nil {
		return err
	}
	s.say("starting " + p.name)
	log, err := os.Create(s.runPath(p.name, logFile))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.runPath(p.name), s.serverEnv(p), log, log
	if err := startDetached(cmd, s.runPath(p.name, aliveFile)); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // await reports an early exit, with the log
	return os.WriteFile(s.runPath(p.name, pidFile), []byte(strconv.Itoa(cmd.Process.Pid)), 0o600)
}

// serverEnv leaves out the user's variables: HADOOP_CONF_DIR and its like would lead to a real cluster.
func (s *Stack) serverEnv(p process) []string {
	dir := s.runPath(p.name)
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "HADOOP_HOME=" + dir, "LANG=C.UTF-8", "TZ=UTC", "SPARK_LOCAL_IP=127.0.0.1",
		"KRB5_CONFIG=" + s.runPath(KDC, "krb5.conf"), "KRB5_KDC_PROFILE=" + s.runPath(KDC, "krb5.conf"),
	}
}

// prepare runs a set-up command of p to its end.
func (s *Stack) prepare(ctx context.Context, p process, argv []string) error {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = s.runPath(p.name), s.serverEnv(p)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", argv[0], err, lastLines(out))
	}
	return nil
}

func (s *Stack) await(ctx context.Context, p process) error {
	if _, err := os.Stat(s.runPath(p.name, readyFile)); err == nil {
		return nil
	}
	for start := time.Now(); !p.ready(ctx, s, p); {
		if !s.running(p.name) || time.Since(start) > bootTimeout {
			log, _ := os.ReadFile(s.runPath(p.name, logFile))
			return fmt.Errorf("%s did not start. The end of its log:\n%s", p.name, lastLines(log))
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(200 * time.Millisecond):
		}
	}
	s.say(p.name + " is ready")
	return os.WriteFile(s.runPath(p.name, readyFile), nil, 0o600)
}

// stop kills outright: the data goes too, so a clean shutdown would only be slower.
func (s *Stack) stop(name string) error {
	if s.running(name) {
		text, err := os.ReadFile(s.runPath(name, pidFile))
		pid, parseErr := strconv.Atoi(string(text))
		if err := errors.Join(err, parseErr); err != nil {
			return fmt.Errorf("stopping %s: %w", name, err)
		}
		if err := killGroup(pid); err != nil {
			return fmt.Errorf("stopping %s: %w", name, err)
		}
		for deadline := time.Now().Add(30 * time.Second); s.running(name); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				return fmt.Errorf("%s (process %d) does not stop", name, pid)
			}
		}
		s.say("stopped " + name)
	}
	return os.RemoveAll(s.runPath(name))
}

func listening(_ context.Context, s *Stack, p process) bool {
	conn, err := net.DialTimeout("tcp", loopback(s.port(p.offset)), time.Second)
	return err == nil && conn.Close() == nil
}

func logged(line string) func(context.Context, *Stack, process) bool {
	return func(_ context.Context, s *Stack, p process) bool {
		log, _ := os.ReadFile(s.runPath(p.name, logFile))
		return bytes.Contains(log, []byte(line))
	}
}

func lastLines(log []byte) string {
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	lines = lines[max(0, len(lines)-40):]
	for i, line := range lines {
		lines[i] = fmt.Sprintf("  %.400s", line)
	}
	return strings.Join(lines, "\n")
}
