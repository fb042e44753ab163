//go:build linux || darwin

package folder

import (
	"os"

	"golang.org/x/sys/unix"
)

// lock locks a folder itself, which leaves no file behind. Some network file systems cannot.
func lock(path string, wait bool) (unlock func(), got bool) {
	f, err := os.Open(path)
	if err != nil {
		return func() {}, false
	}
	how := unix.LOCK_EX
	if !wait {
		how |= unix.LOCK_NB
	}
	for err = unix.EINTR; err == unix.EINTR; {
		err = unix.Flock(int(f.Fd()), how)
	}
	if err != nil {
		_ = f.Close()
	}
	return func() { _ = f.Close() }, err == nil
}
