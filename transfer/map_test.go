package transfer_test

import (
	"context"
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
	for _, src := range []transfer.Source{transfer.Map(numbers(2), nil, skipBlank), transfer.Map(numbers(2), transfer.Strings("m"), nil)} {
		if _, err := transfertest.Collect(t.Context(), src); err == nil || !strings.Contains(err.Error(), `no column "m" among n`) {
			t.Errorf("got %v", err)
		}
	}
}

func TestNamesThatDifferInCaseStayApart(t *testing.T) {
	schema := transfer.Strings("id", "ID")
	got, err := transfertest.Collect(t.Context(),
		transfer.Map(transfertest.NewSource(schema, transfertest.Strings("a", "b")), transfer.Strings("ID", "id"), nil))
	if err != nil || !cmp.Equal(got, []transfer.Row{transfertest.Strings("b", "a")}) {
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

func TestConversionsAreExactOrFail(t *testing.T) {
	if n, err := transfer.Decimal("21.00").Int64(); n != 21 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
	for _, v := range []transfer.Value{transfer.Null(), transfer.Float(1.5), transfer.Decimal("9223372036854775808"), transfer.String("")} {
		if n, err := v.Int64(); err == nil {
			t.Errorf("%v became %d", v, n)
		}
	}
	if f, err := transfer.Int(1<<53 + 1).Float64(); err == nil {
		t.Errorf("2^53+1 became %f", f)
	}
	if b, err := transfer.Int(2).Bool(); err == nil {
		t.Errorf("2 became %v", b)
	}
}
