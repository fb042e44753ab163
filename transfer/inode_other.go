//go:build !unix

package transfer

import "io/fs"

// inode only narrows a search, so it may be the same for all files.
func inode(fs.FileInfo) uint64 { return 0 }
