package transfer_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func TestMapKeepsTheSourceContract(t *testing.T) {
	want := []transfer.Row{{transfer.String("1"), transfer.Int(1)}, {transfer.String("2"), transfer.Int(2)}}
	transfertest.TestSource(t, want, func(*testing.T) transfer.Source {
		out := transfer.Schema{{Name: "text", Kind: transfer.KindString}, {Name: "N", Kind: transfer.KindInt}}
		return transfer.Map(numbers(2), out, func(_ context.Context, dst, src *transfer.Record) error {
			dst.Set("text", transfer.String(src.Get("n").Text()))
			return nil
		})
	})
}

func TestAMisspeltColumnFailsTheRun(t *testing.T) {
	skipBlank := func(_ context.Context, _, src *transfer.Record) error {
		if src.Get("m").IsNull() {
			return transfer.ErrSkip
		}
		return nil
	}
	for _, src := range []transfer.Source{
		transfer.Map(numbers(2), nil, skipBlank),
		transfer.Map(numbers(2), transfer.Strings("m"), nil),
	} {
		_, err := transfertest.Collect(t.Context(), src)
		if err == nil || !strings.Contains(err.Error(), `no column "m" among n`) {
			t.Errorf("got %v", err)
		}
	}
}

func TestNamesThatDifferInCaseStayApart(t *testing.T) {
	schema := transfer.Strings("id", "ID")
	src := transfertest.NewSource(schema, transfertest.Row("a", "b"))
	got, err := transfertest.Collect(t.Context(), transfer.Map(src, transfer.Strings("ID", "id"), nil))
	if err != nil || !cmp.Equal(got, []transfer.Row{transfertest.Row("b", "a")}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := schema.Index("Id"); err == nil {
		t.Error("Id matched one of two columns")
	}
}

func TestMapAllocatesNothingForARow(t *testing.T) {
	src := transfer.Map(numbers(200_000), nil, func(_ context.Context, dst, src *transfer.Record) error {
		dst.Set("n", src.Get("n"))
		return nil
	})
	b := transfer.NewBatch(src.Schema())
	allocations := testing.AllocsPerRun(100, func() {
		b.Reset()
		if err := src.Read(t.Context(), b); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations for each batch", allocations)
	}
}

func TestARejectedRowComesWithItsOwnColumns(t *testing.T) {
	bad := errors.New("bad")
	in := transfertest.NewSource(transfer.Strings("in", "extra"),
		transfertest.Row("a", "x"),
		transfertest.Row("b", "y"),
	)
	src := transfer.Map(in, transfer.Strings("out"), func(_ context.Context, dst, src *transfer.Record) error {
		dst.Set("out", src.Get("extra"))
		if src.Get("in").Text() == "a" {
			return transfer.Reject("in", bad)
		}
		return nil
	})
	rejectsAll := &transfertest.Sink{Check: func(transfer.Row) error { return bad }}

	var got []string
	_, err := transfer.Copy(t.Context(), rejectsAll, src, &transfer.Options{
		MaxRejects: 2,
		OnReject: func(e *transfer.RowError) error {
			got = append(got, fmt.Sprint(e.Schema.Names(), e.Row))
			return nil
		},
	})
	if diff := cmp.Diff([]string{"[in extra] [a x]", "[out] [y]"}, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}
