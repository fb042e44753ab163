package transfertest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/transfer"
)

// Target is a new, empty place that TestSink writes to. It has the columns id, an integer that is its key,
// and name, text of up to 100 characters that may be NULL.
type Target struct {
	// Sink returns a sink for one run.
	Sink func() transfer.Sink
	// Rows reads the target, in any order.
	Rows func() []transfer.Row
	// BadRow, if set, is a row that the sink must reject.
	BadRow transfer.Row
	// Appends says that a second run adds its rows again.
	Appends bool
	// NoRollback says that a failed run may leave some of its rows.
	NoRollback bool
}

// TestSink checks a sink, with a new target for each check.
func TestSink(t *testing.T, newTarget func(*testing.T) Target) {
	schema := transfer.Schema{{Name: "id", Kind: transfer.KindInt}, {Name: "name", Kind: transfer.KindString}}
	rows := []transfer.Row{{transfer.Int(0), transfer.Null()}}
	for i, name := range []string{"", "null", `\N`, "a'b\"c\\", "tab\t|\x01", "two\r\nlines", "数量😀"} {
		rows = append(rows, transfer.Row{transfer.Int(int64(-1 - i)), transfer.String(name)})
	}
	for id := 1; len(rows) < 2500; id++ {
		rows = append(rows, transfer.Row{transfer.Int(int64(id)), transfer.String(fmt.Sprint("name ", id))})
	}
	holds := func(t *testing.T, target Target, want []transfer.Row) {
		t.Helper()
		byID := func(a, b transfer.Row) int { return strings.Compare(a[0].Text(), b[0].Text()) }
		sameRows(t, slices.SortedFunc(slices.Values(want), byID), slices.SortedFunc(slices.Values(target.Rows()), byID))
	}
	write := func(t *testing.T, target Target, rows []transfer.Row, opts *transfer.Options) transfer.Stats {
		t.Helper()
		stats, err := transfer.Copy(t.Context(), target.Sink(), NewSource(schema, rows...), opts)
		if err != nil {
			t.Fatal(err)
		}
		return stats
	}

	t.Run("writes every value exactly, and a rerun changes nothing", func(t *testing.T) {
		target := newTarget(t)
		if stats := write(t, target, rows, nil); stats.Read != 2500 || stats.Written != 2500 {
			t.Errorf("the counts are %v", stats)
		}
		if holds(t, target, rows); !target.Appends {
			write(t, target, rows, nil)
			holds(t, target, rows)
		}
	})
	t.Run("a failed run leaves the old rows", func(t *testing.T) {
		target, broken := newTarget(t), errors.New("the source broke")
		old, fresh := rows[:3], rows[3:]
		write(t, target, old, nil)
		for _, n := range []int{0, 1, 1500, len(fresh)} {
			_, err := transfer.Copy(t.Context(), target.Sink(), NewSource(schema, fresh...).FailAfter(n, broken), nil)
			if !errors.Is(err, broken) {
				t.Errorf("failing after %d rows: %v", n, err)
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		opts := &transfer.Options{OnProgress: func(transfer.Stats) { cancel() }}
		if _, err := transfer.Copy(ctx, target.Sink(), NewSource(schema, fresh...), opts); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelling: %v", err)
		}
		sink := target.Sink()
		if err := errors.Join(sink.Begin(t.Context(), schema, nil), sink.Abort(t.Context()), sink.Abort(t.Context())); err != nil {
			t.Errorf("aborting twice: %v", err)
		}
		if target.NoRollback {
			write(t, target, fresh, nil)
			old = rows
		}
		holds(t, target, old)
	})
	t.Run("a bad row fails the run, or is rejected once under a limit", func(t *testing.T) {
		target := newTarget(t)
		if target.BadRow == nil {
			t.Skip("the target has no BadRow")
		}
		mixed := slices.Insert(slices.Clone(rows), 1200, target.BadRow)
		_, err := transfer.Copy(t.Context(), target.Sink(), NewSource(schema, mixed...), nil)
		if bad, ok := errors.AsType[*transfer.RowError](err); !ok || bad.Origin.Line != 1201 {
			t.Errorf("without a limit: %v", err)
		}
		if !target.NoRollback {
			holds(t, target, nil)
		}
		var lines []int64
		stats := write(t, target, mixed, &transfer.Options{MaxRejects: 1, OnReject: func(bad *transfer.RowError) error {
			lines = append(lines, bad.Origin.Line)
			return nil
		}})
		if !slices.Equal(lines, []int64{1201}) || stats.Written != 2500 || stats.Rejected != 1 {
			t.Errorf("rejected rows %v; the counts are %v", lines, stats)
		}
		holds(t, target, rows)
	})
}
