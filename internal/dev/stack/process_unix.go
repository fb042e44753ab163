//go:build unix

package stack

import (
	"os"
	"os/exec"
	"syscall"
)

// startDetached starts cmd in a process group of its own, with no terminal, so that it can outlive us.
// It holds a lock on lockFile for as long as it lives.
func startDetached(cmd *exec.Cmd, lockFile string) error {
	f, err := os.Create(lockFile)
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

// isLocked reports whether a process holds the lock that startDetached took.
func isLocked(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()

	err = syscall.Flock(int(f.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	return err != nil
}

// killGroup kills a process that startDetached started, and its children.
func killGroup(pid int) error {
	return syscall.Kill(-pid, syscall.SIGKILL)
}
