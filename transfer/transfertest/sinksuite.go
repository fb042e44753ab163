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
	// EmptyingSink, if set, returns a sink that replaces the target and has the AllowEmpty option.
	EmptyingSink func() transfer.Sink
}

// TestSink checks a sink, with a new target for each check.
func TestSink(t *testing.T, newTarget func(*testing.T) Target) {
	for _, check := range []struct {
		name string
		run  func(sinkTest)
	}{
		{"writes every value exactly, and a rerun changes nothing", sinkTest.writesExactly},
		{"a failed run leaves the old rows", sinkTest.failsCleanly},
		{"a bad row fails the run, or is rejected once under a limit", sinkTest.rejectsBadRows},
		{"refuses calls out of order, and serves one run at a time", sinkTest.keepsTheOrder},
		{"rejected is not empty", sinkTest.tellsRejectedFromEmpty},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(sinkTest{T: t, target: newTarget(t)}) })
	}
}

// A sinkTest is one check on one target.
type sinkTest struct {
	*testing.T
	target Target
}

// sampleSize makes more than two batches.
const sampleSize = 2500

func sampleSchema() transfer.Schema {
	return transfer.Schema{{Name: "id", Kind: transfer.KindInt}, {Name: "name", Kind: transfer.KindString}}
}

// sampleRows start with the values that formats tend to confuse.
func sampleRows() []transfer.Row {
	rows := []transfer.Row{{transfer.Int(0), transfer.Null()}}
	for i, name := range []string{"", "null", `\N`, "a'b\"c\\", "tab\t|\x01", "two\r\nlines", "数量😀"} {
		rows = append(rows, transfer.Row{transfer.Int(int64(-1 - i)), transfer.String(name)})
	}
	for id := 1; len(rows) < sampleSize; id++ {
		rows = append(rows, transfer.Row{transfer.Int(int64(id)), transfer.String(fmt.Sprint("name ", id))})
	}
	return rows
}

func sampleBatch(rows ...transfer.Row) *transfer.Batch {
	b := transfer.NewBatch(sampleSchema())
	for i, row := range rows {
		b.Add(transfer.Origin{Line: int64(i + 1)}, row)
	}
	return b
}

func (t sinkTest) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t sinkTest) mustFail(call string, err error) {
	t.Helper()
	if err == nil {
		t.Errorf("%s succeeded", call)
	}
}

func (t sinkTest) wantRows(want []transfer.Row) {
	t.Helper()
	sorted := func(rows []transfer.Row) []transfer.Row {
		return slices.SortedFunc(slices.Values(rows), func(a, b transfer.Row) int {
			return strings.Compare(a[0].Text(), b[0].Text())
		})
	}
	sameRows(t.T, sorted(want), sorted(t.target.Rows()))
}

func (t sinkTest) copy(sink transfer.Sink, rows []transfer.Row, opts *transfer.Options) (transfer.Stats, error) {
	return transfer.Copy(t.Context(), sink, NewSource(sampleSchema(), rows...), opts)
}

func (t sinkTest) write(rows []transfer.Row, opts *transfer.Options) transfer.Stats {
	t.Helper()
	stats, err := t.copy(t.target.Sink(), rows, opts)
	t.must(err)
	return stats
}

func (t sinkTest) writesExactly() {
	rows := sampleRows()
	stats := t.write(rows, nil)
	if stats.Read != sampleSize || stats.Written != sampleSize {
		t.Errorf("the counts are %v", stats)
	}
	t.wantRows(rows)

	if !t.target.Appends {
		t.write(rows, nil)
		t.wantRows(rows)
	}
}

func (t sinkTest) failsCleanly() {
	rows := sampleRows()
	old := rows[:3]
	fresh := rows[3:]
	t.write(old, nil)

	broken := errors.New("the source broke")
	for _, n := range []int{0, 1, 1500, len(fresh)} {
		src := NewSource(sampleSchema(), fresh...).FailAfter(n, broken)
		stats, err := transfer.Copy(t.Context(), t.target.Sink(), src, nil)
		if !errors.Is(err, broken) || (stats.Written != 0 && !t.target.NoRollback) {
			t.Errorf("failing after %d rows: %v, %v", n, stats, err)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	opts := &transfer.Options{OnProgress: func(transfer.Stats) { cancel() }}
	_, err := transfer.Copy(ctx, t.target.Sink(), NewSource(sampleSchema(), fresh...), opts)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling: %v", err)
	}

	t.abortsAfterStaging(fresh[:1])
	if t.target.NoRollback {
		t.write(fresh, nil)
		old = rows
	}
	t.wantRows(old)
}

func (t sinkTest) abortsAfterStaging(rows []transfer.Row) {
	sink := t.target.Sink()
	t.must(sink.Begin(t.Context(), sampleSchema(), nil))
	t.must(sink.Write(t.Context(), sampleBatch(rows...)))
	if stager, ok := sink.(transfer.Stager); ok {
		t.must(stager.Stage(t.Context()))
	}
	t.must(sink.Abort(t.Context()))
	t.must(sink.Abort(t.Context()))
}

func (t sinkTest) rejectsBadRows() {
	if t.target.BadRow == nil {
		t.Skip("the target has no BadRow")
	}
	rows := sampleRows()
	const badLine = 1201 // in the second batch
	mixed := slices.Insert(slices.Clone(rows), badLine-1, t.target.BadRow)
	_, err := t.copy(t.target.Sink(), mixed, nil)
	if bad, ok := errors.AsType[*transfer.RowError](err); !ok || bad.Origin.Line != badLine {
		t.Errorf("without a limit: %v", err)
	}

	threeBad := slices.Concat([]transfer.Row{t.target.BadRow}, mixed, []transfer.Row{t.target.BadRow})
	// In a target that appends and cannot roll back, this run's rows would stay and be doubled by the next.
	if !t.target.NoRollback || !t.target.Appends {
		_, err = t.copy(t.target.Sink(), threeBad, &transfer.Options{MaxRejects: 2})
		if !errors.Is(err, transfer.ErrTooManyRejects) {
			t.Errorf("past the limit: %v", err)
		}
	}
	if !t.target.NoRollback {
		t.wantRows(nil)
	}

	var lines []int64
	stats := t.write(threeBad, &transfer.Options{MaxRejects: 3, OnReject: func(bad *transfer.RowError) error {
		lines = append(lines, bad.Origin.Line)
		if bad.Err == nil || len(bad.Row) != len(sampleSchema()) {
			t.Errorf("a rejected row lacks its cause or its values: %#v", bad)
		}
		return nil
	}})
	slices.Sort(lines)
	wantLines := []int64{1, badLine + 1, sampleSize + 3}
	if !slices.Equal(lines, wantLines) || stats.Written != sampleSize || stats.Rejected != 3 {
		t.Errorf("rejected rows %v; the counts are %v", lines, stats)
	}
	t.wantRows(rows)
}

func (t sinkTest) keepsTheOrder() {
	ctx := t.Context()
	ended, cancel := context.WithCancel(ctx)
	cancel()
	rows := sampleRows()[:2]
	sink := t.target.Sink()

	t.mustFail("Write before Begin", sink.Write(ctx, sampleBatch(rows...)))
	t.mustFail("Commit before Begin", sink.Commit(ctx))
	t.must(sink.Abort(ctx))
	t.mustFail("Begin with a context that has ended", sink.Begin(ended, sampleSchema(), nil))

	t.must(sink.Begin(ctx, sampleSchema(), nil))
	t.mustFail("Write with a context that has ended", sink.Write(ended, sampleBatch(rows...)))
	t.mustFail("Commit after a failed Write", sink.Commit(ctx))
	t.must(sink.Abort(ctx))

	t.must(sink.Begin(ctx, sampleSchema(), nil))
	t.must(sink.Write(ctx, sampleBatch(rows[0])))
	t.mustFail("a second Begin", sink.Begin(ctx, sampleSchema(), nil))
	t.must(sink.Write(ctx, sampleBatch(rows[1])))
	t.must(sink.Commit(ctx))

	t.mustFail("Write after Commit", sink.Write(ctx, sampleBatch(rows...)))
	t.mustFail("a second Commit", sink.Commit(ctx))
	t.must(sink.Abort(ctx))
	t.wantRows(rows)
}

func (t sinkTest) tellsRejectedFromEmpty() {
	if t.target.EmptyingSink == nil {
		t.Skip("the target has no EmptyingSink")
	}
	old := sampleRows()[:3]
	t.write(old, nil)

	rejectAll := func(context.Context, *transfer.Record, *transfer.Record) error {
		return transfer.Reject("", errors.New("bad"))
	}
	sources := []transfer.Source{transfer.Map(NewSource(sampleSchema(), old...), nil, rejectAll)}
	if t.target.BadRow != nil {
		sources = append(sources, NewSource(sampleSchema(), t.target.BadRow))
	}
	for _, src := range sources {
		_, err := transfer.Copy(t.Context(), t.target.EmptyingSink(), src, &transfer.Options{MaxRejects: 9})
		if !errors.Is(err, transfer.ErrEmpty) {
			t.Errorf("a run that rejected every row gave %v", err)
		}
	}
	t.wantRows(old)

	_, err := t.copy(t.target.EmptyingSink(), nil, nil)
	t.must(err)
	t.wantRows(nil)
}
