//go:build unix

package transfer

import (
	"io/fs"
	"syscall"
)

func inode(file fs.FileInfo) uint64 {
	if stat, ok := file.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}
