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
	"year":   time.Time.Year,
	"season": func(t time.Time) int { return int(t.Month()+2) / 3 },
	"month":  func(t time.Time) int { return int(t.Month()) },
	"week":   isoWeek,
	"day":    time.Time.Day,
}

func isoWeek(t time.Time) int {
	_, week := t.ISOWeek()
	return week
}

// An idFunc gives the id of a platform or a date.
type idFunc func(context.Context, transfer.Value) (transfer.Value, error)

func (d Dimension) open(ctx context.Context, db *sql.DB) (idFunc, error) {
	for _, part := range d.Parts {
		if dateParts[part] == nil {
			return nil, fmt.Errorf("%q is not year, season, month, week or day", part)
		}
	}
	fixedColumns := slices.Sorted(maps.Keys(d.Fixed))
	partColumns := slices.Sorted(maps.Keys(d.Parts))
	dimension, err := mysqlsink.OpenDimension(ctx, db, mysqlsink.DimensionTable{
		Table: d.Table,
		ID:    d.ID,
		Key:   append([]string{d.Column}, fixedColumns...),
		Extra: partColumns,
	})
	if err != nil {
		return nil, err
	}

	return func(ctx context.Context, v transfer.Value) (transfer.Value, error) {
		values := transfer.Row{v}
		for _, column := range fixedColumns {
			values = append(values, transfer.String(d.Fixed[column]))
		}
		for _, column := range partColumns {
			day, _ := v.Time() // the dimension refuses what is no date
			part := dateParts[d.Parts[column]]
			values = append(values, transfer.Int(int64(part(day))))
		}
		id, err := dimension.ID(ctx, values...)
		return transfer.Int(id), err
	}, nil
}
