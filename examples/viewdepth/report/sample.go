package report

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hbasesink"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

var eventColumns = []string{"key", "pl", "en", "s_time", "p_url", "u_ud", "u_sd"}

// SampleEvents returns page views around noon UTC of a day, as key, pl, en, s_time, p_url, u_ud and u_sd.
func SampleEvents(day time.Time) (rows []transfer.Row) {
	random := rand.New(rand.NewPCG(1, 2))
	platforms := []string{"website", "android", "ios"}
	const users, mostViews, viewsPerSession = 400, 90, 12
	for user := range users {
		// Most users view one page, and a few view many.
		views := int(min(mostViews, 1/(random.Float64()+0.001)))
		for view := range views {
			at := day.Add(12*time.Hour + time.Duration(view)*time.Second).UnixMilli()
			rows = append(rows, transfertest.Row(
				fmt.Sprintf("sample_%d_%d", at, user),
				platforms[user%len(platforms)],
				"e_pv",
				fmt.Sprint(at),
				fmt.Sprint("/page/", view),
				fmt.Sprint("user", user),
				fmt.Sprintf("session%d_%d", user, view/viewsPerSession),
			))
		}
	}
	return rows
}

func eventMapping() *hbasemap.Mapping {
	cells := hbasemap.Family("log", eventColumns[1:]...)
	for i := range cells {
		if cells[i].Column == "s_time" {
			cells[i].Type = "bigint"
		}
	}
	return &hbasemap.Mapping{Key: hbasemap.Key{Columns: eventColumns[:1]}, Cells: cells}
}

// CheckNothingIsReal fails if a table exists into which sample events, or their counts, would go.
func (r *Report) CheckNothingIsReal(
	ctx context.Context, hive *hs2.Session, db *sql.DB, zookeeper, hbaseTable string,
) error {
	for _, table := range []string{r.Events, r.HiveTable} {
		exists, err := ddlgen.Exists(ctx, hive, table)
		if err == nil && !exists {
			continue
		}
		return checkAbsent(table, err)
	}
	_, err := mysqlsink.Schema(ctx, db, r.MySQLTable)
	if err := checkAbsent(r.MySQLTable, err); err != nil {
		return err
	}
	return checkAbsent(hbaseTable, hbasesink.New(zookeeper, hbaseTable, eventMapping(), nil).Prepare(ctx))
}

// checkAbsent takes the error from looking at a table. Any other than "no such table" leaves the question open.
func checkAbsent(table string, lookErr error) error {
	switch {
	case lookErr == nil:
		return fmt.Errorf("%s exists, and sample events must not mix with real ones", table)
	case errors.Is(lookErr, transfer.ErrNoTable):
		return nil
	}
	return fmt.Errorf("checking that %s does not exist: %w", table, lookErr)
}

// CreateSample makes the tables that the report needs, where they are missing, and puts events into HBase.
func (r *Report) CreateSample(
	ctx context.Context, hive *hs2.Session, db *sql.DB, zookeeper, hbaseTable string, events []transfer.Row,
) error {
	mapping := eventMapping()
	sink := hbasesink.New(zookeeper, hbaseTable, mapping, &hbasesink.Options{Create: true})
	src := transfer.FromSlice(transfer.Strings(eventColumns...), events)
	if _, err := transfer.Copy(ctx, sink, src, nil); err != nil {
		return err
	}

	table, err := ddlgen.FromHBase(r.Events, hbaseTable, mapping)
	if err != nil {
		return err
	}
	table.IfNotExists = true
	if err := table.Create(ctx, hive); err != nil {
		return err
	}

	if err := r.Platforms.create(ctx, db, "varchar(45)"); err != nil {
		return err
	}
	if err := r.Dates.create(ctx, db, "date"); err != nil {
		return err
	}
	// Every column but the last is a number.
	definition := strings.Join(columns, " bigint NOT NULL, ") + " date, PRIMARY KEY (" + strings.Join(key, ", ") + ")"
	return createInMySQL(ctx, db, "("+definition+")", hivesql.Params{"table": r.MySQLTable})
}

func (d Dimension) create(ctx context.Context, db *sql.DB, columnType string) error {
	definition := "(`{$id}` int AUTO_INCREMENT PRIMARY KEY, `{$column}` " + columnType + " NOT NULL UNIQUE)"
	names := hivesql.Params{"table": d.Table, "id": d.ID, "column": d.Column}
	return createInMySQL(ctx, db, definition+" CHARSET utf8mb4", names)
}

func createInMySQL(ctx context.Context, db *sql.DB, definition string, names hivesql.Params) error {
	create, err := hivesql.RenderMySQL("CREATE TABLE IF NOT EXISTS {$table} "+definition, names)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, create)
	return err
}
