package transfer_test

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// tags is a scanner that takes only bytes, as many do.
type tags []string

func (t tags) Value() (driver.Value, error) { return strings.Join(t, ","), nil }

func (t *tags) Scan(src any) error {
	text, ok := src.([]byte)
	if !ok {
		return fmt.Errorf("cannot scan a %T", src)
	}
	*t = strings.Split(string(text), ",")
	return nil
}

// stamp is a scanner that takes only a time.
type stamp struct{ Unix int64 }

func (s *stamp) Value() (driver.Value, error) { return time.Unix(s.Unix, 0).UTC(), nil }

func (s *stamp) Scan(src any) error {
	at, ok := src.(time.Time)
	if !ok {
		return fmt.Errorf("cannot scan a %T", src)
	}
	s.Unix = at.Unix()
	return nil
}

type Audit struct{ By string }

type everything struct {
	*Audit
	ID       uint64 `db:"order_id"`
	Small    int8
	Ratio    float32
	Paid     bool
	Blob     []byte
	Price    string `db:",decimal"`
	Exact    *big.Rat
	Day      time.Time `db:"dt,date"`
	At       sql.NullTime
	Missing  *int
	Note     sql.Null[string]
	Raw      transfer.Value
	Tags     tags
	Stamp    stamp
	Internal chan int `db:"-"`
}

func TestStructsCrossBothWaysExactly(t *testing.T) {
	want := everything{
		Audit: &Audit{By: "etl"},
		ID:    math.MaxUint64,
		Small: -128,
		Ratio: 0.1,
		Paid:  true,
		Blob:  []byte{},
		Price: "12.50",
		Exact: big.NewRat(1, 8),
		Day:   time.Date(1500, 3, 1, 0, 0, 0, 0, time.UTC),
		At:    sql.NullTime{Time: time.Date(2024, 3, 10, 2, 30, 0, 1, time.UTC), Valid: true},
		Raw:   transfer.Date("2014-12-00"),
		Tags:  tags{"a", "b"},
		Stamp: stamp{60},
	}
	open := func() transfer.Source { return transfer.FromStructs(transfer.Each([]*everything{&want})) }

	rows, err := transfertest.Collect(t.Context(), open())
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(rows[0])
	const wantText = `["etl",18446744073709551615,-128,0.1,true,"",12.50,0.125,"1500-03-01",` +
		`"2024-03-10 02:30:00.000000001",null,null,"2014-12-00","a,b","1970-01-01 00:01:00"]`
	if string(text) != wantText {
		t.Errorf("the row is %s, %v", text, err)
	}

	count := 0
	sameRat := cmp.Comparer(func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
	for got, err := range transfer.Structs[everything](t.Context(), open()) {
		count++
		if diff := cmp.Diff(want, got, sameRat); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
	if count != 1 {
		t.Errorf("%d structs", count)
	}
}

// intoField returns the error of reading one value into a field of the type T.
func intoField[T any](t *testing.T, v transfer.Value) error {
	src := transfer.FromSlice(transfer.Strings("v"), []transfer.Row{{v}})
	for _, err := range transfer.Structs[struct{ V T }](t.Context(), src) {
		return err
	}
	return nil
}

func TestAValueThatDoesNotFitNamesItsField(t *testing.T) {
	for name, err := range map[string]error{
		"NULL in a string":             intoField[string](t, transfer.Null()),
		"NULL in a time":               intoField[time.Time](t, transfer.Null()),
		"300 in a uint8":               intoField[uint8](t, transfer.Int(300)),
		"-1 in a uint":                 intoField[uint](t, transfer.Int(-1)),
		"1.5 in an int":                intoField[*int](t, transfer.Float(1.5)),
		"2 in a bool":                  intoField[bool](t, transfer.Int(2)),
		"many digits in a float32":     intoField[float32](t, transfer.Int(16777217)),
		"many digits in a NullFloat64": intoField[sql.NullFloat64](t, transfer.Decimal("0.12345678901234567891")),
		"a fraction in a big.Int":      intoField[big.Int](t, transfer.Decimal("1.5")),
		"a scanner's own error":        intoField[stamp](t, transfer.String("soon")),
	} {
		_, isRowError := errors.AsType[*transfer.RowError](err)
		if !isRowError || !strings.Contains(err.Error(), "row 1, column v: field V") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAStructThatCannotBeARowIsAnError(t *testing.T) {
	var noColumn error
	for _, err := range transfer.Structs[struct{ Shop string }](t.Context(), numbers(0)) {
		noColumn = err
	}
	if !errors.Is(noColumn, transfer.ErrSchemaMismatch) || !strings.Contains(noColumn.Error(), "field Shop") {
		t.Error(noColumn)
	}

	type day struct {
		Day time.Time `db:",date"`
	}
	for want, src := range map[string]transfer.Source{
		"field M has the type": transfer.FromStructs(transfer.Each([]struct{ M map[int]int }{{}})),
		"is not a struct":      transfer.FromStructs(transfer.Each([]int{1})),
		"nil pointer":          transfer.FromStructs(transfer.Each([]*Audit{nil})),
		"no exact decimal":     transfer.FromStructs(transfer.Each([]struct{ R *big.Rat }{{big.NewRat(1, 3)}})),
		"would be lost":        transfer.FromStructs(transfer.Each([]day{{time.Unix(1, 0).UTC()}})),
	} {
		if _, err := transfertest.Collect(t.Context(), src); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
}

func FuzzValueJSON(f *testing.F) {
	for _, seed := range []string{"12.50", "+.5", " 1e3", "12,50", "\xff", "a\"b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		values := []transfer.Value{transfer.Decimal(text), transfer.String(text), transfer.Float(math.Inf(1))}
		for _, v := range values {
			encoded, err := v.MarshalJSON()
			if err != nil {
				continue
			}
			if !json.Valid(encoded) {
				t.Fatalf("%#v gave %s", v, encoded)
			}
			if v.Kind() == transfer.KindDecimal {
				continue // it is a JSON number, and the others are strings
			}

			var back string
			err = json.Unmarshal(encoded, &back)
			if err != nil || back != v.Text() {
				t.Fatalf("%#v came back as %q", v, back)
			}
		}
	})
}
