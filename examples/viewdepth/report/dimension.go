package report

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

// Dimension is a site's table of platforms or dates.
type Dimension struct {
	Table, ID, Column string
	// Fixed gives the key's other columns their values, such as type=day.
	Fixed map[string]string
	// Parts fills columns of a new date, each with its year, season, month, week or day.
	Parts map[string]string
}

var dateParts = map[string]func(time.Time) int{
	"year": time.Time.Year, "day": time.Time.Day,
	"season": func(t time.Time) int { return int(t.Month()+2) / 3 },
	"month":  func(t time.Time) int { return int(t.Month()) },
	"week":   func(t time.Time) int { _, week := t.ISOWeek(); return week },
}

func (d Dimension) open(ctx context.Context, db *sql.DB) (func(context.Context, transfer.Value) (transfer.Value, error), error) {
	fixed, parts := slices.Sorted(maps.Keys(d.Fixed)), slices.Sorted(maps.Keys(d.Parts))
	for _, part := range d.Parts {
		if dateParts[part] == nil {
			return nil, fmt.Errorf("%q is not year, season, month, week or day", part)
		}
	}
	dimension, err := mysqlsink.OpenDimension(ctx, db, mysqlsink.DimensionTable{Table: d.Table, ID: d.ID, Key: append([]string{d.Column}, fixed...), Extra: parts})
	return func(ctx context.Context, v transfer.Value) (transfer.Value, error) {
		values := transfer.Row{v}
		for _, column := range fixed {
			values = append(values, transfer.String(d.Fixed[column]))
		}
		for _, column := range parts {
			day, _ := v.Time()
			values = append(values, transfer.Int(int64(dateParts[d.Parts[column]](day))))
		}
		id, err := dimension.ID(ctx, values...)
		return transfer.Int(id), err
	}, err
}
