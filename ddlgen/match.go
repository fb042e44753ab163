package ddlgen

import (
	"slices"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/transfer"
)

// MatchColumns returns the table's column for each field of a file. They match by name, in any letter case.
// If some names are not the table's, they match by position, but only if every name that is stands in its place.
// Otherwise the error wraps transfer.ErrSchemaMismatch.
func (t *Table) MatchColumns(fields []string) ([]hivesql.Column, error) {
	var byName []hivesql.Column
	inPlace := true
	for position, name := range fields {
		i := columnIndex(t.Columns, name)
		if i < 0 {
			continue
		}
		inPlace = inPlace && i == position
		if !slices.Contains(byName, t.Columns[i]) {
			byName = append(byName, t.Columns[i])
		}
	}

	sameCount := len(fields) == len(t.Columns)
	switch {
	case sameCount && len(byName) == len(fields):
		return byName, nil
	case sameCount && inPlace:
		return slices.Clone(t.Columns), nil
	}
	return nil, errkind.Errorf(transfer.ErrSchemaMismatch,
		"the columns %v do not match the %d of %s, by name or by position", fields, len(t.Columns), t.Name)
}
