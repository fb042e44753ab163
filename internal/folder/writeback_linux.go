package folder

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback puts the disk to work now, so that little is left for Sync, which reports any failure.
func startWriteback(f *os.File) {
	_ = unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
}
