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
