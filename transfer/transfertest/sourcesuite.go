package transfertest

import (
	"context"
	"errors"
	"io"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hivebridge/hivebridge/transfer"
)

// TestSource checks a source. Each call of open must return a new source of want, which is two rows or more.
func TestSource(t *testing.T, want []transfer.Row, open func(*testing.T) transfer.Source) {
	t.Run("yields its rows in batches of any size", func(t *testing.T) {
		for _, size := range []int{0, 1} {
			var sink Sink
			stats, err := transfer.Copy(t.Context(), &sink, open(t), &transfer.Options{BatchRows: size})
			if err != nil || stats.Written != int64(len(want)) {
				t.Fatalf("BatchRows %d: %v, %v", size, stats, err)
			}
			sameRows(t, want, sink.Rows)
		}
	})
	t.Run("gives origins, and ends with a bare EOF that stays", func(t *testing.T) {
		src := open(t)
		defer src.Close()
		endsWithEOF(t, src)
	})
	t.Run("honours its context, and does not then claim to be complete", func(t *testing.T) {
		src := open(t)
		defer src.Close()
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := src.Read(ctx, transfer.NewBatch(src.Schema())); !errors.Is(err, context.Canceled) {
			t.Errorf("Read returned %v", err)
		}
		readFails(t, src)
	})
	t.Run("does not pass for empty once it is used up and closed", func(t *testing.T) {
		src := open(t)
		if _, err := Collect(t.Context(), src); err != nil {
			t.Fatal(err)
		}
		readFails(t, src)
	})
	t.Run("closes early and twice", func(t *testing.T) {
		src := open(t)
		if err := errors.Join(src.Close(), src.Close()); err != nil {
			t.Error(err)
		}
		readFails(t, src)
	})
}

func endsWithEOF(t *testing.T, src transfer.Source) {
	b := transfer.NewBatch(src.Schema())
	var err error
	for err == nil {
		b.Reset()
		err = src.Read(t.Context(), b)
		for i := range b.Len() {
			if b.Origin(i).Line < 1 {
				t.Fatalf("a row has the origin %v", b.Origin(i))
			}
		}
	}

	again := src.Read(t.Context(), b)
	if err != io.EOF || again != io.EOF || b.Len() > 0 {
		t.Errorf("the end was %v, then %v, with %d rows", err, again, b.Len())
	}
}

func readFails(t *testing.T, src transfer.Source) {
	t.Helper()
	if err := src.Read(t.Context(), transfer.NewBatch(src.Schema())); err == nil || err == io.EOF {
		t.Errorf("a later Read returned %v, not a failure", err)
	}
}

func sameRows(t *testing.T, want, got []transfer.Row) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("rows differ (-want +got):\n%s", diff)
	}
}
