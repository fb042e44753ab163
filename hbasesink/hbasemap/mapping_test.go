package hbasemap_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/rowkey"
	"github.com/hivebridge/hivebridge/transfer"
)

func Example() {
	salter, _ := rowkey.New(50, nil)
	mapping := &hbasemap.Mapping{
		Key: hbasemap.Key{Columns: []string{"app", "deviceId"}, Salter: salter},
		Cells: []hbasemap.Cell{
			{Column: "deviceId", Family: "cf"},
			{Column: "age", Family: "cf", Type: "int", Binary: true},
			{Column: "city", Family: "cf", Null: hbasemap.DeleteNull()},
		},
	}
	encoder, err := mapping.Encoder(transfer.Strings("app", "deviceid", "age", "city"))
	if err != nil {
		log.Fatal(err)
	}

	row := transfer.Row{transfer.String("app01"), transfer.String("dev1"), transfer.Int(21), transfer.Null()}
	fmt.Println(encoder.Encode(row))

	_, forHive, _ := mapping.Hive()
	fmt.Println(forHive)
	// Output:
	// "004|app01|dev1" cf:deviceId="dev1" cf:age="\x00\x00\x00\x15" -cf:city <nil>
	// :key,cf:deviceId,cf:age#b,cf:city
}

// keyedByK returns a mapping whose key is the column k.
func keyedByK(cells ...hbasemap.Cell) *hbasemap.Mapping {
	return &hbasemap.Mapping{Key: hbasemap.Key{Columns: []string{"k"}}, Cells: cells}
}

// encode encodes a row of a key and one value, which goes to the family f as cell says.
func encode(cell hbasemap.Cell, key, v transfer.Value) (hbasemap.Mutation, error) {
	cell.Column = "v"
	cell.Family = "f"
	encoder, err := keyedByK(cell).Encoder(transfer.Strings("k", "v"))
	if err != nil {
		return hbasemap.Mutation{}, err
	}
	return encoder.Encode(transfer.Row{key, v})
}

func TestCellsHoldTheRightBytesOrTheRowIsBad(t *testing.T) {
	s := transfer.String
	for _, c := range []struct {
		cell  hbasemap.Cell
		value transfer.Value
		want  string
	}{
		{hbasemap.Cell{}, transfer.Int(21), `"k" f:v="21"`},
		{hbasemap.Cell{Type: "smallint", Binary: true}, s("-2"), `f:v="\xff\xfe"`},
		{hbasemap.Cell{Type: "float", Binary: true}, transfer.Float(-2), `f:v="\xc0\x00\x00\x00"`},
		{hbasemap.Cell{Null: hbasemap.NullAs("null")}, transfer.Null(), `f:v="null"`},
		{hbasemap.Cell{WholeFamily: true}, s(`{"b":"2","a":"1","c":null}`), `"k" f:a="1" f:b="2"<nil>`},
		{hbasemap.Cell{WholeFamily: true, Qualifier: "x_"}, s(`{"a":"1"}`), `does not start with "x_"`},
		{hbasemap.Cell{Type: "tinyint"}, transfer.Int(128), "out of range"},
		{hbasemap.Cell{Binary: true}, transfer.Int(1), "needs a Type"},
		{hbasemap.Cell{Type: "date", Binary: true}, transfer.Null(), "needs a Type"},
		{hbasemap.Cell{Type: "int", Null: hbasemap.NullAs("null")}, transfer.Int(1), "does not fit int"},
	} {
		m, err := encode(c.cell, s("k"), c.value)
		if !strings.Contains(fmt.Sprintf("%v%v", m, err), c.want) {
			t.Errorf("%+v with %v gave %v, %v", c.cell, c.value, m, err)
		}
	}

	for _, key := range []transfer.Value{transfer.Null(), s("")} {
		if m, err := encode(hbasemap.Cell{}, key, s("v")); err == nil {
			t.Errorf("the key %q gave %v", key, m)
		}
	}
}

func TestAMappingThatHiveCannotExpressIsRefused(t *testing.T) {
	for want, cells := range map[string][]hbasemap.Cell{
		"cannot name \"f:a,b\"": {{Column: "a", Family: "f", Qualifier: "a,b"}},
		"cannot name \"f:a.*\"": {{Column: "a", Family: "f", Qualifier: "a.*"}},
		"both go to f:a":        {{Column: "all", Family: "f", WholeFamily: true}, {Column: "a", Family: "f"}},
		"name of a family":      {{Column: "a"}},
		"only scalars":          {{Column: "a", Family: "f", Type: "array<int>"}},
	} {
		_, _, err := keyedByK(cells...).Hive()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", cells, err)
		}
	}
}

func FuzzCell(f *testing.F) {
	f.Add([]byte{0, 0xff, 0x0a}, int32(-21))
	f.Fuzz(func(t *testing.T, key []byte, n int32) {
		m, err := encode(hbasemap.Cell{Type: "int", Binary: true}, transfer.Bytes(key), transfer.Int(int64(n)))
		if len(key) == 0 {
			return
		}
		if err != nil || string(m.Key) != string(key) || int32(binary.BigEndian.Uint32(m.Puts[0].Value)) != n {
			t.Fatal(m, err)
		}
	})
}

func TestARowThatWouldLoseSomethingIsBad(t *testing.T) {
	mapping := &hbasemap.Mapping{
		Key:   hbasemap.Key{Columns: []string{"id"}},
		Cells: []hbasemap.Cell{{Column: "tags", Family: "cf", WholeFamily: true}},
	}
	encoder, err := mapping.Encoder(transfer.Strings("id", "tags"))
	if err != nil {
		t.Fatal(err)
	}
	for want, row := range map[string]transfer.Row{
		"1 values for 2 columns": {transfer.Int(1)},
		"occurs twice":           {transfer.Int(1), transfer.String(`{"a": "1", "a": "2"}`)},
		"lone surrogate":         {transfer.Int(1), transfer.String(`{"a": "\ud800"}`)},
		"not a number":           {transfer.Decimal("12,50"), transfer.String(`{}`)},
	} {
		_, err := encoder.Encode(row)
		if _, isBad := errors.AsType[*transfer.RowError](err); !isBad || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
