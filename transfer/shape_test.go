package transfer_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// stringRows returns one row of one column for each value.
func stringRows(values ...string) (rows []transfer.Row) {
	for _, v := range values {
		rows = append(rows, transfertest.Row(v))
	}
	return rows
}

// stringSource returns a source of those rows, whose column is called s.
func stringSource(values ...string) transfer.Source {
	return transfer.FromSlice(transfer.Strings("s"), stringRows(values...))
}

func TestTheCombinatorsKeepTheContract(t *testing.T) {
	schema := transfer.Strings("s")
	input := stringRows("a", "b")
	for name, c := range map[string]struct {
		wrap func(transfer.Source) transfer.Source
		want []transfer.Row
	}{
		"Map":     {func(src transfer.Source) transfer.Source { return transfer.Map(src, nil, nil) }, input},
		"FlatMap": {thrice, stringRows("a", "a", "a", "b", "b", "b")},
		"nested": {
			func(src transfer.Source) transfer.Source { return newDistinct(thrice(src)) },
			input,
		},
		"Concat": {
			func(src transfer.Source) transfer.Source {
				before := transfer.FromSlice(transfer.Strings("S"), nil)
				after := transfer.FromSlice(schema, nil)
				return transfer.Concat(before, src, after)
			},
			input,
		},
	} {
		t.Run(name, func(t *testing.T) {
			transfertest.TestWrapper(t, transfertest.Wrapping{Wrap: c.wrap, Schema: schema, Input: input, Want: c.want})
		})
	}
	transfertest.TestSource(t, input, func(*testing.T) transfer.Source { return transfer.FromSlice(schema, input) })
}

func TestFlatMapKeepsAllOrNoneOfAnInputsRows(t *testing.T) {
	makeTwo := func(_ context.Context, src *transfer.Record, emit func() *transfer.Record) error {
		first := emit()
		second := emit()
		first.Set("n", transfer.Int(-src.Int64("n")))
		second.Set("n", transfer.Int(10*src.Int64("n")))
		if src.Int64("n") == 2 {
			return transfer.Reject("n", errBoom)
		}
		return nil
	}
	src := transfer.FlatMap(numbers(3), nil, makeTwo)

	var sink transfertest.Sink
	stats, err := transfer.Copy(t.Context(), &sink, src, &transfer.Options{MaxRejects: 1})
	const want = "[[-1] [10] [-3] [30]] 3 read, 4 written, 0 skipped, 1 rejected <nil>"
	if got := fmt.Sprint(sink.Rows, stats, err); got != want {
		t.Error(got)
	}
}

func TestAMistakeInANameCannotHide(t *testing.T) {
	in := transfer.Strings("shop", "user_id", "id", "id", "pv1")
	keep := func(context.Context, *transfer.Record, *transfer.Record) error { return nil }
	for _, c := range []struct {
		out  transfer.Schema
		fn   transfer.MapFunc
		want string // in the error, or else the row
	}{
		{transfer.Strings("id"), keep, `both called "id"`},
		{transfer.Strings("shpo"), keep, `column "shpo" is never set, and the input's "shop" is never read`},
		{transfer.Strings("userId"), keep, `the input's "user_id"`},
		{transfer.Strings("shop", "pv1").Without("pv"), keep, `Without names "pv"`},
		{
			transfer.Strings("shop").Without("secret").With(transfer.Column{Name: "secret"}),
			nil,
			`Without names "secret"`,
		},
		{transfer.Strings("shop", "note", "pv2"), keep, "[[a NULL NULL]]"},
		{in.Without("pv1", "user_id")[:1].With(transfer.Column{Name: "SHOP"}), nil, "[[a]]"},
		{transfer.Strings("id"), func(_ context.Context, dst, src *transfer.Record) error {
			dst.Row()[0] = src.Row()[3]
			return nil
		}, "[[d]]"},
	} {
		src := transfertest.NewSource(in, transfertest.Row("a", "b", "c", "d", "e"))
		rows, err := transfertest.Collect(t.Context(), transfer.Map(src, c.out, c.fn))
		got := fmt.Sprint(rows)
		if errors.Is(err, transfer.ErrSchemaMismatch) {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%v gave %s, %v", c.out.Names(), got, err)
		}
	}
}

func TestAGetterThatFailsMakesItsRowBad(t *testing.T) {
	skipZero := func(_ context.Context, _, src *transfer.Record) error {
		if src.Int64("s") == 0 {
			return transfer.ErrSkip
		}
		return nil
	}
	src := transfer.Map(stringSource("1", "x", "0", "2"), nil, skipZero)
	stats, err := transfer.Copy(t.Context(), &transfertest.Sink{}, src, &transfer.Options{MaxRejects: 9})
	if err != nil || stats.String() != "4 read, 2 written, 1 skipped, 1 rejected" {
		t.Error(stats, err)
	}

	var last error
	for record, err := range transfer.Records(t.Context(), stringSource("x")) {
		last = err
		if err == nil {
			record.Time("s")
		}
	}
	if bad, ok := errors.AsType[*transfer.RowError](last); !ok || bad.Column != "s" {
		t.Errorf("the loop ended with %v", last)
	}
}

func TestAWrappedRejectKeepsItsContext(t *testing.T) {
	src := transfer.Map(numbers(1), nil, func(context.Context, *transfer.Record, *transfer.Record) error {
		return fmt.Errorf("looking up the shop: %w (%w)", transfer.Reject("n", errBoom), io.ErrShortWrite)
	})
	_, err := transfertest.Collect(t.Context(), src)
	const want = "row 1, column n: looking up the shop: boom (short write)"
	if fmt.Sprint(err) != want || !errors.Is(err, errBoom) || !errors.Is(err, io.ErrShortWrite) {
		t.Error(err)
	}
}

func TestConcatRefusesOtherColumnsBeforeAnyRow(t *testing.T) {
	for _, other := range []transfer.Schema{transfer.Strings("m"), transfer.Strings("n", "m")} {
		src := transfer.Concat(numbers(1), transfer.FromSlice(other, nil))
		err := src.Read(t.Context(), transfer.NewBatch(src.Schema()))
		if !errors.Is(err, transfer.ErrSchemaMismatch) {
			t.Errorf("%v gave %v", other, err)
		}
	}
	mixed := transfer.Concat(numbers(1), transfer.FromSlice(transfer.Strings("N"), nil))
	if diff := cmp.Diff(transfer.Schema{{Name: "n"}}, mixed.Schema()); diff != "" {
		t.Error(diff)
	}
}

func TestASequenceCannotEndARunQuietly(t *testing.T) {
	yieldsEOF := func(yield func(transfer.Row, error) bool) { yield(nil, io.EOF) }
	// Structs stops at its first bad row, so that must not pass for one row among many.
	stopsAtABadRow := transfer.Structs[struct{ S int }](t.Context(), stringSource("x", "1"))
	for _, src := range []transfer.Source{
		transfer.FromSeq(transfer.Strings("s"), yieldsEOF),
		transfer.FromSlice(transfer.Strings("a", "b"), stringRows("short")),
		transfer.FromStructs(stopsAtABadRow),
	} {
		stats, err := transfer.Copy(t.Context(), &transfertest.Sink{}, src, &transfer.Options{MaxRejects: 9})
		if err == nil {
			t.Errorf("the run succeeded: %v", stats)
		}
	}
}

func TestOnRejectAndOnProgressNeverOverlap(t *testing.T) {
	var inside atomic.Int32
	callback := func() {
		running := inside.Add(1)
		if running > 1 {
			t.Error("two callbacks overlap")
		}
		time.Sleep(100 * time.Microsecond)
		inside.Add(-1)
	}
	rejectOdd := func(_ context.Context, _, src *transfer.Record) error {
		if src.Int64("n")%2 == 1 {
			return transfer.Reject("n", errBoom)
		}
		return nil
	}
	opts := &transfer.Options{
		BatchRows:  2,
		MaxRejects: 100,
		OnProgress: func(transfer.Stats) { callback() },
		OnReject: func(*transfer.RowError) error {
			callback()
			return nil
		},
	}
	src := transfer.Map(numbers(200), nil, rejectOdd)
	if _, err := transfer.Copy(t.Context(), &transfertest.Sink{}, src, opts); err != nil {
		t.Error(err)
	}
}

func TestNothingIsReadAheadOfAHugeRow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		huge := transfertest.Row(strings.Repeat("x", 5<<20))
		var read, written atomic.Int32
		src := transfer.FromSeq(transfer.Strings("s"), func(yield func(transfer.Row, error) bool) {
			for range 3 {
				read.Add(1)
				if !yield(huge, nil) {
					return
				}
			}
		})
		sink := &spy{write: func() {
			synctest.Wait()
			written.Add(1)
			if read.Load() != written.Load() {
				t.Errorf("%d rows are read while row %d is written", read.Load(), written.Load())
			}
		}}
		if _, err := transfer.Copy(t.Context(), sink, src, nil); err != nil {
			t.Error(err)
		}
	})
}

// eofOnClose fails to close, with the one error that could be misread.
type eofOnClose struct{ transfer.Source }

func (eofOnClose) Close() error { return io.EOF }

func oneRow(text string) *transfertest.Source {
	return transfertest.NewSource(transfer.Strings("date"), transfertest.Row(text))
}

func TestAFailedCloseDoesNotEndAConcat(t *testing.T) {
	rows, err := transfertest.Collect(t.Context(), transfer.Concat(eofOnClose{oneRow("a")}, oneRow("b")))
	if err == nil {
		t.Error("it succeeded with", rows)
	}
}

func TestAFailureReachesAShapeThatReadsWithItsOwnContext(t *testing.T) {
	asStructs := func(src transfer.Source) transfer.Source {
		return transfer.FromStructs(transfer.Structs[struct{ Date string }](t.Context(), src))
	}
	broken := errors.New("the source broke")
	branch := transfer.Branch{Sink: &transfertest.Sink{}, Shape: asStructs}

	_, err := transfer.CopyAll(t.Context(), oneRow("a").FailAfter(1, broken), nil, branch)
	if !errors.Is(err, broken) {
		t.Error(err)
	}
}

func TestASourceThatCouldNotBeMadeSaysWhyBeforeAnySinkBegins(t *testing.T) {
	sink := transfer.NewSink(func(context.Context, transfer.Schema, *transfer.Ledger) (transfer.Run, error) {
		return nil, errors.New("there are no columns")
	})
	src := transfer.FromStructs(transfer.Each([]struct{ Tags map[int]int }{}))
	if _, err := transfer.Copy(t.Context(), sink, src, nil); !strings.Contains(fmt.Sprint(err), "Tags") {
		t.Error(err)
	}
}

func TestANewColumnThatOnlyRhymesWithAnInputMayStayNull(t *testing.T) {
	leaveNull := func(context.Context, *transfer.Record, *transfer.Record) error { return nil }
	rates := transfer.Map(oneRow("a"), transfer.Strings("rate"), leaveNull)
	if _, err := transfertest.Collect(t.Context(), rates); err != nil {
		t.Error(err)
	}
}

func TestAnInputIsKnownAlthoughItHasGrown(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.log")
	write := func(text string) fs.FileInfo {
		writeErr := os.WriteFile(name, []byte(text), 0o600)
		info, err := os.Stat(name)
		if err := errors.Join(writeErr, err); err != nil {
			t.Fatal(err)
		}
		return info
	}
	ledger := transfer.NewLedger(nil)
	ledger.NoteInput(write("a"))
	if !ledger.IsInput(write("longer")) {
		t.Error("it is not known")
	}
}
