package hs2

import (
	"strings"

	"github.com/beltran/gohive/hiveserver"

	"github.com/hivebridge/hivebridge/internal/hivetype"
	"github.com/hivebridge/hivebridge/transfer"
)

// About what a value takes in memory, apart from its text.
const (
	numberBytes = 8
	textBytes   = 16
)

// A vector is one column of one fetch.
type vector struct {
	length int
	bytes  int
	nulls  []byte // a bit for each row, lowest first; it may be shorter than the column
	value  func(row int) transfer.Value
}

func (v *vector) isNull(row int) bool {
	return row/8 < len(v.nulls) && v.nulls[row/8]&(1<<(row%8)) != 0
}

// newVector takes the base name of the column's type. It reports false if the column has no values of any sort.
func newVector(c *hiveserver.TColumn, base string, overflow *spill) (v vector, ok bool) {
	switch {
	case c.StringVal != nil:
		v = texts(c.StringVal.Values, c.StringVal.Nulls, fromText(base), overflow)
	case c.BinaryVal != nil:
		v = texts(c.BinaryVal.Values, c.BinaryVal.Nulls, transfer.Bytes, overflow)
	case c.BoolVal != nil:
		v = vectorOf(c.BoolVal.Values, c.BoolVal.Nulls, transfer.Bool)
	case c.ByteVal != nil:
		v = integers(c.ByteVal.Values, c.ByteVal.Nulls)
	case c.I16Val != nil:
		v = integers(c.I16Val.Values, c.I16Val.Nulls)
	case c.I32Val != nil:
		v = integers(c.I32Val.Values, c.I32Val.Nulls)
	case c.I64Val != nil:
		v = integers(c.I64Val.Values, c.I64Val.Nulls)
	case c.DoubleVal != nil && base == "float":
		v = vectorOf(c.DoubleVal.Values, c.DoubleVal.Nulls, hivetype.Float32)
	case c.DoubleVal != nil:
		v = vectorOf(c.DoubleVal.Values, c.DoubleVal.Nulls, transfer.Float)
	default:
		return vector{}, false
	}

	if overflow.isUsed() {
		v.nulls = []byte(overflow.load(string(v.nulls)))
	}
	return v, true
}

func vectorOf[T bool | float64 | string | []byte](values []T, nulls []byte, convert func(T) transfer.Value) vector {
	value := func(row int) transfer.Value { return convert(values[row]) }
	return vector{length: len(values), bytes: numberBytes * len(values), nulls: nulls, value: value}
}

// integers does without vectorOf, to spare each value a call.
func integers[T int8 | int16 | int32 | int64](values []T, nulls []byte) vector {
	value := func(row int) transfer.Value { return transfer.Int(int64(values[row])) }
	return vector{length: len(values), bytes: numberBytes * len(values), nulls: nulls, value: value}
}

func texts[T string | []byte](values []T, nulls []byte, convert func(T) transfer.Value, overflow *spill) vector {
	v := vectorOf(values, nulls, convert)
	if overflow.isUsed() {
		v.value = func(row int) transfer.Value { return convert(T(overflow.load(string(values[row])))) }
	}
	v.bytes = textBytes * len(values)
	for _, text := range values {
		v.bytes += len(text)
	}
	return v
}

// fromText returns what makes a value of the text that Hive sends for a type.
func fromText(base string) func(string) transfer.Value {
	switch base {
	case "decimal":
		return transfer.Decimal
	case "date":
		return transfer.Date
	case "timestamp": // old servers end a whole second with .0
		return func(text string) transfer.Value { return transfer.Timestamp(strings.TrimSuffix(text, ".0")) }
	case "char":
		return func(text string) transfer.Value { return transfer.String(strings.TrimRight(text, " ")) }
	}
	return transfer.String
}
