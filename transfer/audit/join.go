package audit

import (
	"bytes"
	"cmp"
	"context"

	"github.com/hivebridge/hivebridge/internal/disksort"
	"github.com/hivebridge/hivebridge/transfer"
)

// keysPerProgress is how many keys are compared between two calls of OnProgress.
const keysPerProgress = 10_000

// A group is the rows of one side that have one key. It holds only one of them, however many there are.
type group struct {
	rows     int64 // zero if there is no such key
	rejected int64 // how many of them the job rejected
	key      []byte
	marked   []byte // the mark and the values of one row
}

func (g group) values() []byte { return g.marked[1:] }

// groupReader walks through the keys of a sorted side.
type groupReader struct {
	group
	cursor  *disksort.Cursor
	hasMore bool // the cursor stands at the first row of the next group
}

func newGroupReader(ctx context.Context, cursor *disksort.Cursor) *groupReader {
	r := &groupReader{cursor: cursor, hasMore: cursor.Next(ctx)}
	r.next(ctx)
	return r
}

func (r *groupReader) next(ctx context.Context) {
	r.rows = 0
	r.rejected = 0
	if !r.hasMore {
		return
	}

	r.key = append(r.key[:0], r.cursor.Key()...)
	for r.hasMore && bytes.Equal(r.cursor.Key(), r.key) {
		// A key can have several spellings. With the least, the report does not depend on the order of the rows.
		// The mark comes first, so the least is a rejected row only if all of them are.
		marked := r.cursor.Value()
		if r.rows == 0 || bytes.Compare(marked, r.marked) < 0 {
			r.marked = append(r.marked[:0], marked...)
		}
		if marked[0] == rejectedRow {
			r.rejected++
		}
		r.rows++
		r.hasMore = r.cursor.Next(ctx)
	}
}

// join walks through both sides in the order of their keys, and gives the tally a verdict on each key.
func join(ctx context.Context, p *plan, sides [2]*side, t *tally, w *watcher) error {
	left := newGroupReader(ctx, sides[leftSide].sorted)
	right := newGroupReader(ctx, sides[rightSide].sorted)
	j := &judge{plan: p, tally: t}
	progress := transfer.Progress{
		Phase: PhaseComparing,
		Total: sides[leftSide].stats.Written + sides[rightSide].stats.Written,
	}

	for keys := 0; ; keys++ {
		// A side that has failed must not pass for one that has ended.
		if err := cmp.Or(left.cursor.Err(), right.cursor.Err()); err != nil {
			return err
		}
		if left.rows == 0 && right.rows == 0 {
			w.report(progress)
			return nil
		}
		if keys%keysPerProgress == 0 {
			w.report(progress)
		}

		onLeft, onRight := withLeastKey(left.group, right.group)
		if err := j.decide(onLeft, onRight); err != nil {
			return err
		}
		progress.Done += onLeft.rows + onRight.rows

		if onLeft.rows > 0 {
			left.next(ctx)
		}
		if onRight.rows > 0 {
			right.next(ctx)
		}
	}
}

// withLeastKey empties the group whose turn has not come.
func withLeastKey(left, right group) (group, group) {
	if left.rows == 0 || right.rows == 0 {
		return left, right
	}
	switch bytes.Compare(left.key, right.key) {
	case -1:
		return left, group{}
	case +1:
		return group{}, right
	default:
		return left, right
	}
}
