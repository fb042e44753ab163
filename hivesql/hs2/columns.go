package hs2

import (
	"errors"
	"fmt"
	"strings"

	"github.com/beltran/gohive/hiveserver"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/hivetype"
	"github.com/hivebridge/hivebridge/transfer"
)

func describe(table *hiveserver.TTableSchema) ([]hivesql.Column, transfer.Schema, error) {
	if table == nil {
		return nil, nil, errors.New("the reply from Hive has no schema")
	}
	var columns []hivesql.Column
	uses := map[string]int{}
	for _, c := range table.Columns {
		columns = append(columns, hivesql.Column{Name: c.ColumnName, Type: typeOf(c.TypeDesc), Comment: c.GetComment()})
		uses[withoutTable(c.ColumnName)]++
	}
	schema := hivetype.Schema(columns)
	for i, c := range schema {
		if short := withoutTable(c.Name); uses[short] == 1 {
			schema[i].Name = short
		}
	}
	return columns, schema, nil
}

func withoutTable(name string) string {
	if table, column, ok := strings.Cut(name, "."); ok && !strings.ContainsAny(table, "( ") {
		return column
	}
	return name
}

func typeOf(desc *hiveserver.TTypeDesc) hivesql.Type {
	if desc == nil || len(desc.Types) == 0 || desc.Types[0].PrimitiveEntry == nil {
		return "string"
	}
	entry := desc.Types[0].PrimitiveEntry
	qualifier := func(name string) int32 {
		if entry.TypeQualifiers == nil || entry.TypeQualifiers.Qualifiers[name] == nil {
			return 0
		}
		return entry.TypeQualifiers.Qualifiers[name].GetI32Value()
	}
	switch name := strings.ToLower(strings.TrimSuffix(entry.Type.String(), "_TYPE")); {
	case qualifier("precision") > 0:
		return hivesql.Type(fmt.Sprintf("%s(%d,%d)", name, qualifier("precision"), qualifier("scale")))
	case qualifier("characterMaximumLength") > 0:
		return hivesql.Type(fmt.Sprintf("%s(%d)", name, qualifier("characterMaximumLength")))
	case name == "null":
		return "void"
	default:
		return hivesql.Type(name)
	}
}

// A vector is one column of one fetch.
type vector struct {
	length, bytes int
	nulls         []byte // lowest bit first, and perhaps shorter than the column
	value         func(int) transfer.Value
}

func (v *vector) isNull(i int) bool { return i/8 < len(v.nulls) && v.nulls[i/8]>>(i%8)&1 == 1 }

func vectorOf[T bool | int8 | int16 | int32 | int64 | float64 | string | []byte](values []T, nulls []byte, value func(T) transfer.Value) vector {
	return vector{len(values), 8 * len(values), nulls, func(i int) transfer.Value { return value(values[i]) }}
}

func integers[T int8 | int16 | int32 | int64](values []T, nulls []byte) vector {
	return vector{len(values), 8 * len(values), nulls, func(i int) transfer.Value { return transfer.Int(int64(values[i])) }}
}

func texts[T string | []byte](values []T, nulls []byte, value func(T) transfer.Value) vector {
	v := vectorOf(values, nulls, value)
	for _, text := range values {
		v.bytes += 8 + len(text)
	}
	return v
}

func newVector(c *hiveserver.TColumn, base string) (vector, bool) {
	switch {
	case c.StringVal != nil:
		return texts(c.StringVal.Values, c.StringVal.Nulls, fromText(base)), true
	case c.BinaryVal != nil:
		return texts(c.BinaryVal.Values, c.BinaryVal.Nulls, transfer.Bytes), true
	case c.BoolVal != nil:
		return vectorOf(c.BoolVal.Values, c.BoolVal.Nulls, transfer.Bool), true
	case c.ByteVal != nil:
		return integers(c.ByteVal.Values, c.ByteVal.Nulls), true
	case c.I16Val != nil:
		return integers(c.I16Val.Values, c.I16Val.Nulls), true
	case c.I32Val != nil:
		return integers(c.I32Val.Values, c.I32Val.Nulls), true
	case c.I64Val != nil:
		return integers(c.I64Val.Values, c.I64Val.Nulls), true
	case c.DoubleVal != nil && base == "float":
		return vectorOf(c.DoubleVal.Values, c.DoubleVal.Nulls, hivetype.Float32), true
	case c.DoubleVal != nil:
		return vectorOf(c.DoubleVal.Values, c.DoubleVal.Nulls, transfer.Float), true
	}
	return vector{}, false
}

func fromText(base string) func(string) transfer.Value {
	switch base {
	case "decimal":
		return transfer.Decimal
	case "date":
		return transfer.Date
	case "timestamp":
		return func(s string) transfer.Value { return transfer.Timestamp(strings.TrimSuffix(s, ".0")) } // old servers add it
	case "char":
		return func(s string) transfer.Value { return transfer.String(strings.TrimRight(s, " ")) }
	}
	return transfer.String
}
