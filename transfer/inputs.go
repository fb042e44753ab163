package transfer

import (
	"io/fs"
	"os"
	"slices"
)

// An inputSet holds the local files that a run has read, by their inode.
type inputSet map[uint64][]fs.FileInfo

// NoteInput records a local file that the source reads, so that no sink of this run deletes it.
func (l *Ledger) NoteInput(file fs.FileInfo) {
	l.locked(func() {
		root := l.root()
		if root.inputs == nil {
			root.inputs = inputSet{}
		}
		root.inputs[inode(file)] = append(root.inputs[inode(file)], file)
	})
}

// IsInput reports whether the source has read a file, under whatever name.
func (l *Ledger) IsInput(file fs.FileInfo) (found bool) {
	l.locked(func() {
		found = slices.ContainsFunc(l.root().inputs[inode(file)], func(input fs.FileInfo) bool {
			return os.SameFile(input, file)
		})
	})
	return found
}
