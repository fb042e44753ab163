//go:build unix

package stack

import (
	"os"
	"os/exec"
	"syscall"
)

// startDetached starts cmd in a session of its own, holding a lock on the file alive for as long as it lives.
func startDetached(cmd *exec.Cmd, alive string) error {
	f, err := os.Create(alive)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	cmd.ExtraFiles = []*os.File{f}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}

func isLocked(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	return syscall.Flock(int(f.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}

func killGroup(pid int) error { return syscall.Kill(-pid, syscall.SIGKILL) }
