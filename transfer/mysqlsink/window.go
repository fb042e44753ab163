package mysqlsink

import "math/bits"

// A window chooses how many rows to send under one savepoint.
//
// It doubles while the server takes all rows, like TCP's. When the server refuses some, it halves those until the bad
// row is alone. It then goes on at half its old size, so that many bad rows make for small pieces and few replays.
type window struct {
	size int
	max  int
	// suspects is how many of the next rows are known to have a bad one among them, or zero.
	suspects int
}

// next returns the size of the next piece.
func (w *window) next() int {
	if w.suspects > 0 {
		return powerOfTwoBelow(w.suspects)
	}
	return w.size
}

// powerOfTwoBelow returns at least 1. Such sizes are few, so their statements stay prepared.
func powerOfTwoBelow(n int) int {
	if n <= 1 {
		return 1
	}
	return 1 << (bits.Len(uint(n-1)) - 1)
}

// accepted notes that the server took a piece.
func (w *window) accepted(rows int) {
	if w.suspects > 0 {
		w.suspects -= rows
	} else if rows == w.size {
		w.size = min(2*w.size, w.max)
	}
}

// refused notes that the server objected to a piece. If that was one row, the bad row is found.
func (w *window) refused(rows int) {
	if w.suspects == 0 {
		w.size = powerOfTwoBelow(rows)
	}
	w.suspects = rows
	if rows == 1 {
		w.suspects = 0
	}
}

// oneAtATime makes every later piece one row, so that no good row is ever sent twice.
func (w *window) oneAtATime() { *w = window{size: 1, max: 1} }
