package report

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

// rowOwners has the key of each row of the result, and the name of that row's platform.
type rowOwners map[[3]transfer.Value]transfer.Value

// writeToMySQL upserts the result, and in the same transaction deletes the days' rows that it no longer has.
// Replacing the days would be simpler, but would lose what a site keeps in further columns.
func (r *Report) writeToMySQL(
	ctx context.Context, db *sql.DB, upsert transfer.Sink, result transfer.Source, owners rowOwners,
) (transfer.Stats, error) {
	defer result.Close()
	isStale, args, err := r.staleSQL(owners)
	if err != nil {
		return transfer.Stats{}, err
	}
	table, err := hivesql.QuoteTable(r.MySQLTable)
	if err != nil {
		return transfer.Stats{}, err
	}

	// Asking first spares a user who may not delete.
	var stale int64
	query := "SELECT COUNT(*) FROM " + table + " WHERE " + isStale + " LIMIT 1"
	if err := db.QueryRowContext(ctx, query, args...).Scan(&stale); err != nil {
		return transfer.Stats{}, fmt.Errorf("looking for stale rows in %s: %w", r.MySQLTable, err)
	}
	if stale == 0 {
		return transfer.Copy(ctx, upsert, result, nil)
	}

	opts := r.Write
	opts.AllowEmpty = true
	deletion := transfer.Branch{
		Name: "deleting stale rows",
		Sink: mysqlsink.Replace(db, r.MySQLTable, mysqlsink.Where(isStale, args...), &opts),
		Map:  func(context.Context, *transfer.Record, *transfer.Record) error { return transfer.ErrSkip },
	}
	stats, err := transfer.CopyAll(ctx, result, nil, deletion, transfer.Branch{Name: "upserting", Sink: upsert})
	return stats[1], err
}

// staleSQL returns the predicate for the rows of our days and KPIs that are not in the result.
func (r *Report) staleSQL(owners rowOwners) (predicate string, args []any, err error) {
	ourDays, args, err := r.dayIDsSQL()
	predicate = fmt.Sprintf("data_dimension_id IN (%s) AND kpi_dimension_id IN (%d, %d)",
		ourDays, r.UserKPI, r.SessionKPI)
	if len(owners) == 0 {
		return predicate, args, err
	}

	// The keys are integers, and may be more than a statement has placeholders for.
	var keys []string
	for id := range owners {
		var numbers [3]int64
		for i, v := range id {
			numbers[i], _ = v.Int64()
		}
		keys = append(keys, fmt.Sprintf("(%d, %d, %d)", numbers[0], numbers[1], numbers[2]))
	}
	predicate += " AND (" + strings.Join(key, ", ") + ") NOT IN (" + strings.Join(keys, ", ") + ")"
	return predicate, args, err
}

// dayIDsSQL returns the query for the ids of the report's days.
func (r *Report) dayIDsSQL() (query string, args []any, err error) {
	table, err := hivesql.QuoteTable(r.Dates.Table)
	quote := func(name string) string {
		quoted, nameErr := hivesql.QuoteName(name)
		err = cmp.Or(err, nameErr)
		return quoted
	}

	for day := r.From; day.Before(r.To); day = day.AddDate(0, 0, 1) {
		args = append(args, day.Format(time.DateOnly))
	}
	query = fmt.Sprintf("SELECT %s FROM %s WHERE %s IN (?%s)",
		quote(r.Dates.ID), table, quote(r.Dates.Column), strings.Repeat(", ?", len(args)-1))
	for _, column := range slices.Sorted(maps.Keys(r.Dates.Fixed)) {
		query += " AND " + quote(column) + " = ?"
		args = append(args, r.Dates.Fixed[column])
	}
	return query, args, err
}
