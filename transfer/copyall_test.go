package transfer_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func rejecting(bad ...int64) transfer.MapFunc {
	return func(_ context.Context, _, src *transfer.Record) error {
		if slices.Contains(bad, src.Int64("n")) {
			return transfer.Reject("n", errBoom)
		}
		return nil
	}
}

func thrice(src transfer.Source) transfer.Source {
	return transfer.FlatMap(src, nil, func(_ context.Context, _ *transfer.Record, emit func() *transfer.Record) error {
		for range 3 {
			emit()
		}
		return nil
	})
}

func TestEachBranchHasItsOwnCountsUnderOneLimit(t *testing.T) {
	var rejected []string
	run := func(limit int64) ([]transfer.Stats, error) {
		rejected = nil
		opts := &transfer.Options{MaxRejects: limit, OnReject: func(bad *transfer.RowError) error {
			rejected = append(rejected, fmt.Sprintf("%v in %q", bad.Origin, bad.Branch))
			return nil
		}}
		return transfer.CopyAll(t.Context(), transfer.Map(numbers(2500), nil, rejecting(1)), opts,
			transfer.Branch{Sink: &transfertest.Sink{}},
			transfer.Branch{Name: "picky", Sink: &transfertest.Sink{}, Map: rejecting(2400)},
			transfer.Branch{Sink: &transfertest.Sink{}, Shape: thrice},
		)
	}

	stats, err := run(2)
	const want = "[2500 read, 2499 written, 0 skipped, 1 rejected" +
		" 2500 read, 2498 written, 0 skipped, 2 rejected" +
		" 2500 read, 7497 written, 0 skipped, 1 rejected]"
	if got := fmt.Sprint(stats); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
	if diff := cmp.Diff([]string{`row 1 in ""`, `row 2400 in "picky"`}, rejected); diff != "" {
		t.Error(diff)
	}

	_, err = run(1)
	if !errors.Is(err, transfer.ErrTooManyRejects) || !strings.HasPrefix(err.Error(), "picky: ") {
		t.Errorf("past the limit: %v", err)
	}
}

// failing is a sink that fails at one point of its run.
type failing struct {
	transfertest.Sink
	at string
}

func (f *failing) Begin(ctx context.Context, schema transfer.Schema, ledger *transfer.Ledger) error {
	if f.at == "Begin" {
		return errBoom
	}
	return f.Sink.Begin(ctx, schema, ledger)
}

func (f *failing) Stage(context.Context) error {
	if f.at == "Stage" {
		return errBoom
	}
	return nil
}

func TestAFailureBeforeTheCommitLeavesEveryTargetAlone(t *testing.T) {
	failMap := func(context.Context, *transfer.Record, *transfer.Record) error { return errBoom }
	failsAtLastRow := &transfertest.Sink{WriteErr: errBoom, FailAfter: 8999}
	for name, c := range map[string]struct {
		src  transfer.Source
		last transfer.Branch
	}{
		"the source":         {numbers(9000).FailAfter(5000, errBoom), transfer.Branch{Sink: &failing{}}},
		"the source's Close": {closeFails{numbers(5)}, transfer.Branch{Sink: &failing{}}},
		"a Begin":            {numbers(9000), transfer.Branch{Sink: &failing{at: "Begin"}}},
		"a Map":              {numbers(9000), transfer.Branch{Sink: &failing{}, Map: failMap}},
		"a Write":            {numbers(9000), transfer.Branch{Sink: failsAtLastRow}},
		"a Stage":            {numbers(9000), transfer.Branch{Sink: &failing{at: "Stage"}}},
	} {
		first := &spy{}
		stats, err := transfer.CopyAll(t.Context(), c.src, nil, transfer.Branch{Sink: first}, c.last)
		if !errors.Is(err, errBoom) || stats[0].Written != 0 || !cmp.Equal(first.calls, []string{"abort <nil>"}) {
			t.Errorf("%s: %v, %v, calls %q", name, err, stats, first.calls)
		}
	}
}

func TestALaterCommitThatFailsSaysWhichTargetsAreNew(t *testing.T) {
	var first, last transfertest.Sink
	stats, err := transfer.CopyAll(t.Context(), numbers(3), nil,
		transfer.Branch{Name: "first", Sink: &first},
		transfer.Branch{Sink: &transfertest.Sink{CommitErr: errBoom}},
		transfer.Branch{Sink: &last},
	)
	partial, ok := errors.AsType[*transfer.PartialCommitError](err)
	if !ok || !errors.Is(err, errBoom) || partial.Error() != "branch 2: boom; already committed: first" {
		t.Fatal(err)
	}
	if stats[0].Written != 3 || stats[2].Written != 0 || len(first.Rows) != 3 || last.Rows != nil {
		t.Error(stats, first.Rows, last.Rows)
	}
}

// firstBatch ends after one Read.
type firstBatch struct {
	transfer.Source
	done bool
}

func (f *firstBatch) Read(ctx context.Context, b *transfer.Batch) error {
	if f.done {
		return io.EOF
	}
	f.done = true
	return f.Source.Read(ctx, b)
}

func TestABranchThatEndsEarlyHoldsUpNoOther(t *testing.T) {
	sample := func(src transfer.Source) transfer.Source { return &firstBatch{Source: src} }
	stats, err := transfer.CopyAll(t.Context(), numbers(9000), nil,
		transfer.Branch{Sink: &transfertest.Sink{}, Shape: sample},
		transfer.Branch{Sink: &transfertest.Sink{}},
	)
	if err != nil || stats[0].Written != 1000 || stats[1].Written != 9000 {
		t.Error(stats, err)
	}
}

func TestAPanicInABranchAbortsAllAndKeepsItsValue(t *testing.T) {
	other := &spy{}
	defer func() {
		value := recover()
		if value != errBoom || !cmp.Equal(other.calls, []string{"abort <nil>"}) {
			t.Errorf("recovered %v after calls %q", value, other.calls)
		}
	}()
	explode := func(context.Context, *transfer.Record, *transfer.Record) error { panic(errBoom) }
	_, _ = transfer.CopyAll(t.Context(), numbers(9000), nil,
		transfer.Branch{Sink: &transfertest.Sink{}, Map: explode},
		transfer.Branch{Sink: other},
	)
}

// discard is a run that keeps nothing.
type discard struct{}

func (discard) Write(context.Context, *transfer.Batch) error { return nil }
func (discard) Commit(context.Context) error                 { return nil }
func (discard) Close(context.Context) error                  { return nil }

func discarding() transfer.Sink {
	return transfer.NewSink(func(context.Context, transfer.Schema, *transfer.Ledger) (transfer.Run, error) {
		return discard{}, nil
	})
}

func TestCopyAllAndItsStepsAllocateNothingForARow(t *testing.T) {
	row := transfer.Row{transfer.Int(1)}
	allocations := func(rows int) float64 {
		return testing.AllocsPerRun(3, func() {
			src := transfer.FromSeq(transfer.Strings("n"), func(yield func(transfer.Row, error) bool) {
				for range rows {
					if !yield(row, nil) {
						return
					}
				}
			})
			_, err := transfer.CopyAll(t.Context(), src, nil,
				transfer.Branch{Sink: discarding(), Map: rejecting()},
				transfer.Branch{Sink: discarding(), Shape: thrice},
			)
			if err != nil {
				t.Fatal(err)
			}
		})
	}
	// The margin is for the runtime's own work, and is far below one allocation for each batch of rows.
	few := allocations(10_000)
	many := allocations(210_000)
	if many > few+50 {
		t.Errorf("%v allocations for 10,000 rows, and %v for 210,000", few, many)
	}
}

// tee is a fan-out sink of a user's own, whose sinks share the run's ledger.
type tee [2]transfer.Sink

func (t tee) Begin(ctx context.Context, schema transfer.Schema, ledger *transfer.Ledger) error {
	return errors.Join(t[0].Begin(ctx, schema, ledger), t[1].Begin(ctx, schema, ledger))
}

func (t tee) Write(ctx context.Context, b *transfer.Batch) error {
	return errors.Join(t[0].Write(ctx, b), t[1].Write(ctx, b))
}

func (t tee) Commit(ctx context.Context) error {
	return errors.Join(t[0].Commit(ctx), t[1].Commit(ctx))
}

func (t tee) Abort(ctx context.Context) error {
	return errors.Join(t[0].Abort(ctx), t[1].Abort(ctx))
}

func TestSinksThatShareALedgerAddUp(t *testing.T) {
	refuseOne := func(row transfer.Row) error {
		if row[0] == transfer.Int(1) {
			return errBoom
		}
		return nil
	}
	both := tee{&transfertest.Sink{Check: refuseOne}, &transfertest.Sink{Check: refuseOne}}
	stats, err := transfer.Copy(t.Context(), both, numbers(3), &transfer.Options{MaxRejects: 2})
	if err != nil || stats.String() != "3 read, 4 written, 0 skipped, 2 rejected" {
		t.Error(stats, err)
	}
}
