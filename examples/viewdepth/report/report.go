// Package report is the job of viewdepth: page views in HBase, counted by Hive, into MySQL.
package report

import (
	"context"
	"database/sql"
	_ "embed"
	"fmt"
	"slices"
	"time"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

//go:embed viewdepth.hql
var template string

// Bands are the report's columns of counts.
var Bands = []string{"pv1", "pv2", "pv3", "pv4", "pv5_10", "pv10_30", "pv30_60", "pv60_plus"}

var (
	key     = []string{"platform_dimension_id", "data_dimension_id", "kpi_dimension_id"}
	columns = slices.Concat(key, Bands, []string{"created"})
)

// Report says what to count, and where to put it.
type Report struct {
	From, To time.Time      // the days, less the last
	Zone     *time.Location // that defines a day; nil is Hive's

	Events, HiveTable, MySQLTable string
	Platforms, Dates              Dimension
	UserKPI, SessionKPI           int

	Load  hiveload.Options
	Write mysqlsink.Options
}

// Default returns the report with its usual names.
func Default() *Report {
	return &Report{
		Events:     "event_logs",
		HiveTable:  "stats_view_depth",
		MySQLTable: "stats_view_depth",
		UserKPI:    5,
		SessionKPI: 6,
		Platforms:  Dimension{Table: "dimension_platform", ID: "id", Column: "platform_name"},
		Dates:      Dimension{Table: "dimension_date", ID: "id", Column: "calendar"},
	}
}

// Query returns the HiveQL that counts.
func (r *Report) Query() (string, error) {
	events, err := hivesql.QuoteTable(r.Events)
	if err != nil {
		return "", err
	}
	return hivesql.Render(template, hivesql.Raw{"events": events, "day": r.daySQL()}, hivesql.Params{
		"sd":          r.From.Format(time.DateOnly),
		"ed":          r.To.Format(time.DateOnly),
		"user_kpi":    fmt.Sprint(r.UserKPI),
		"session_kpi": fmt.Sprint(r.SessionKPI),
	})
}

// daySQL spells out each day's bounds, since Hive's functions for time zones differ between its versions.
func (r *Report) daySQL() string {
	if r.Zone == nil {
		return "from_unixtime(s_time DIV 1000, 'yyyy-MM-dd')"
	}
	sql := fmt.Sprintf("CASE WHEN s_time < %d THEN ''", r.start(r.From).UnixMilli())
	for day := r.From; day.Before(r.To); day = day.AddDate(0, 0, 1) {
		end := r.start(day.AddDate(0, 0, 1))
		sql += fmt.Sprintf(" WHEN s_time < %d THEN '%s'", end.UnixMilli(), day.Format(time.DateOnly))
	}
	return sql + " END"
}

// start returns the first moment of a day in the report's zone.
func (r *Report) start(day time.Time) time.Time {
	midnight := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, r.Zone)
	if midnight.Day() == day.Day() {
		return midnight
	}
	// The clocks skip midnight, so the day starts when they change.
	_, change := midnight.ZoneBounds()
	return change
}

// Run counts, overwrites the Hive table with the result, and makes that the days' rows in MySQL.
func (r *Report) Run(ctx context.Context, hive *hs2.Session, db *sql.DB) (stats transfer.Stats, err error) {
	upsert := mysqlsink.Upsert(db, r.MySQLTable, key, &r.Write)
	if err := upsert.Check(ctx, transfer.Strings(columns...)); err != nil {
		return stats, err
	}
	owners := rowOwners{}
	toIDs, err := r.ids(ctx, db, owners)
	if err != nil {
		return stats, err
	}

	if err := r.createHiveTable(ctx, hive); err != nil {
		return stats, err
	}
	query, err := r.Query()
	if err != nil {
		return stats, err
	}
	counts, err := hive.Query(ctx, query)
	if err != nil {
		return stats, err
	}
	withIDs := transfer.Map(counts, transfer.Strings(columns...), toIDs)
	if _, err := transfer.Copy(ctx, hiveload.NewSink(hive, r.HiveTable, &r.Load), withIDs, nil); err != nil {
		return stats, err
	}

	result, err := hive.ReadTable(ctx, r.HiveTable, &hivesql.Selection{Columns: columns})
	if err != nil {
		return stats, err
	}
	return r.writeToMySQL(ctx, db, upsert, result, owners)
}

func (r *Report) createHiveTable(ctx context.Context, hive *hs2.Session) error {
	table := ddlgen.Table{Kind: ddlgen.Managed, IfNotExists: true, StoredAs: ddlgen.TextFile}
	for _, name := range columns {
		table.Columns = append(table.Columns, hivesql.Column{Name: name, Type: "bigint"})
	}
	table.Columns[len(columns)-1].Type = "string"
	if err := table.SetName(r.HiveTable); err != nil {
		return err
	}
	return table.Create(ctx, hive)
}

// ids returns the step that gives each row the ids of its platform and its date, and notes its key in owners.
func (r *Report) ids(ctx context.Context, db *sql.DB, owners rowOwners) (transfer.MapFunc, error) {
	platformID, err := r.Platforms.open(ctx, db)
	if err != nil {
		return nil, err
	}
	dateID, err := r.Dates.open(ctx, db)
	if err != nil {
		return nil, err
	}

	return func(ctx context.Context, dst, src *transfer.Record) error {
		name := src.Get("platform")
		platform, err := platformID(ctx, name)
		if err != nil {
			return err
		}
		date, err := dateID(ctx, src.Get("created"))
		if err != nil {
			return err
		}
		dst.Set("platform_dimension_id", platform)
		dst.Set("data_dimension_id", date)

		// MySQL may take "Web" and "web" for one platform, and the upsert would then keep only one's counts.
		rowKey := [3]transfer.Value{platform, date, dst.Get("kpi_dimension_id")}
		if other, taken := owners[rowKey]; taken {
			return fmt.Errorf(`the platforms %q and %q have one id in %s ("all" is the sum, so no event may name it)`,
				other, name, r.Platforms.Table)
		}
		owners[rowKey] = name
		return nil
	}, nil
}
