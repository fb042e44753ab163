package transfer_test

import (
	"database/sql/driver"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/transfer"
)

func TestConversionsAreExactOrFail(t *testing.T) {
	if n, err := transfer.Decimal("21.00").Int64(); n != 21 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
	for _, v := range []transfer.Value{
		transfer.Null(),
		transfer.Float(1.5),
		transfer.Decimal("9223372036854775808"),
		transfer.String(""),
	} {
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

func TestValuesKeepTheirKindInSQLAndInMessages(t *testing.T) {
	at := time.Date(2014, 12, 11, 23, 30, 5, 25e7, time.FixedZone("", -8*3600))
	for _, c := range []struct {
		value    transfer.Value
		argument driver.Value
		shown    string
	}{
		{transfer.Null(), nil, "NULL"},
		{transfer.String("NULL"), "NULL", `string("NULL")`},
		{transfer.Bool(true), true, "bool(true)"},
		{transfer.Int(-1), int64(-1), "int(-1)"},
		{transfer.Float(0.1), 0.1, "float(0.1)"},
		{transfer.Decimal("1.50"), "1.50", `decimal("1.50")`},
		{transfer.Bytes([]byte{0xff}), []byte{0xff}, `bytes("\xff")`},
		{transfer.DateOf(at), "2014-12-11", `date("2014-12-11")`},
		{transfer.TimestampOf(at), "2014-12-11 23:30:05.25", `timestamp("2014-12-11 23:30:05.25")`},
	} {
		got, err := driver.DefaultParameterConverter.ConvertValue(c.value)
		shown := fmt.Sprintf("%#v", c.value)
		if err != nil || !cmp.Equal(got, c.argument) || shown != c.shown {
			t.Errorf("%s gave %#v, %s, %v", c.shown, got, shown, err)
		}
	}
}
