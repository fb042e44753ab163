// Package tempfile makes files that vanish when they are closed, or when the process is killed.
package tempfile

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
)

// New opens a private file in dir, or in the system's folder for temporary files.
func New(dir string) (*os.File, error) {
	name := filepath.Join(cmp.Or(dir, os.TempDir()), "hivebridge-"+rand.Text())
	flags := os.O_RDWR | os.O_CREATE | os.O_EXCL
	if runtime.GOOS == "windows" {
		const deleteOnClose = 0x04000000
		flags |= deleteOnClose
	}
	file, err := os.OpenFile(name, flags, 0o600)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(name) // Windows refuses this, and has the flag instead
	return file, nil
}
