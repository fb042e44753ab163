package transfertest

import (
	"errors"
	"testing"

	"github.com/hivebridge/hivebridge/transfer"
)

// Wrapping describes a source that wraps another, for [TestWrapper].
type Wrapping struct {
	// Wrap returns a new wrapper, which must read src to its end.
	Wrap func(src transfer.Source) transfer.Source
	// Schema and Input are what it is given. It must not reject any of those rows.
	Schema transfer.Schema
	Input  []transfer.Row
	// Want is what it makes of them, which is two rows or more.
	Want []transfer.Row
}

// TestWrapper is [TestSource] for a source that wraps another. It also checks that the run's reject limit,
// its counts and a failure all pass through the wrapper.
func TestWrapper(t *testing.T, w Wrapping) {
	TestSource(t, w.Want, func(*testing.T) transfer.Source { return w.Wrap(NewSource(w.Schema, w.Input...)) })

	t.Run("keeps the reject limit and the counts of what it wraps", func(t *testing.T) {
		var sink Sink
		stats, err := transfer.Copy(t.Context(), &sink, w.Wrap(w.withTwoBadRows()), &transfer.Options{MaxRejects: 2})
		if err != nil || stats.Read != int64(len(w.Input)+2) || stats.Rejected != 2 {
			t.Errorf("within the limit: %v, %v", stats, err)
		}
		sameRows(t, w.Want, sink.Rows)

		_, err = transfer.Copy(t.Context(), &sink, w.Wrap(w.withTwoBadRows()), &transfer.Options{MaxRejects: 1})
		if !errors.Is(err, transfer.ErrTooManyRejects) {
			t.Errorf("past the limit: %v", err)
		}
	})
	t.Run("passes on a failure, and closes what it wraps", func(t *testing.T) {
		broken := errors.New("the source broke")
		src := NewSource(w.Schema, w.Input...).FailAfter(1, broken)
		if _, err := Collect(t.Context(), w.Wrap(src)); !errors.Is(err, broken) {
			t.Errorf("got %v", err)
		}

		inner := NewSource(w.Schema, w.Input...)
		if err := w.Wrap(inner).Close(); err != nil {
			t.Error(err)
		}
		readFails(t, inner)
	})
}

// withTwoBadRows returns the input, with a bad row before it and one after it.
func (w Wrapping) withTwoBadRows() transfer.Source {
	bad := transfer.Reject("", errors.New("it is bad on purpose"))
	return transfer.FromSeq(w.Schema, func(yield func(transfer.Row, error) bool) {
		if !yield(nil, bad) {
			return
		}
		for _, row := range w.Input {
			if !yield(row, nil) {
				return
			}
		}
		yield(nil, bad)
	})
}
