package ddlgen

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/internal/mysqltype"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
)

// RowOptions tunes [MySQLTable.Rows]. Nil is the safe choice.
type RowOptions struct {
	// Rename is that of the [Mapping].
	Rename map[string]string
	// ZeroDatesAsNull reads dates that no calendar has, such as 0000-00-00 and 2014-12-00, as NULL,
	// and counts them as adjusted. Otherwise a Hive table's sink finds such a row bad.
	ZeroDatesAsNull bool
}

// Rows reads every row of the table exactly, whatever the driver's options. TIMESTAMP columns come in the
// session's time zone. The context must last until the source is closed.
func (t *MySQLTable) Rows(ctx context.Context, db *sql.DB, opts *RowOptions) (transfer.Source, error) {
	opts = cmp.Or(opts, &RowOptions{})
	src := &tableRows{nullDates: opts.ZeroDatesAsNull}
	var terms []string
	for i, c := range t.Columns {
		term := sqlscan.Backtick(c.Name)
		if base := mysqltype.Parse(c.Type).Base; base == "date" || base == "datetime" || base == "timestamp" {
			term, src.dates = "CAST("+term+" AS CHAR)", append(src.dates, i) // so that parseTime cannot touch it
		}
		terms = append(terms, term+" AS "+sqlscan.Backtick(renamed(opts.Rename, c.Name)))
	}
	// Prepared, because otherwise MySQL gives only six digits of a FLOAT.
	statement, err := db.PrepareContext(ctx, "SELECT "+strings.Join(terms, ", ")+" FROM "+sqlscan.Backtick(t.Database, t.Name))
	if err != nil {
		return nil, fmt.Errorf("reading %s from MySQL: %w", t.Name, err)
	}
	rows, err := statement.QueryContext(ctx) //nolint:rowserrcheck // the source does
	if err == nil {
		src.Source, err = transfer.FromRows(rows)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("reading %s from MySQL: %w", t.Name, err), statement.Close())
	}
	src.statement = statement
	return src, nil
}

type tableRows struct {
	transfer.Source
	statement *sql.Stmt
	dates     []int
	nullDates bool
}

func (r *tableRows) Read(ctx context.Context, b *transfer.Batch) error {
	err := r.Source.Read(ctx, b)
	for i := 0; r.nullDates && i < b.Len(); i++ {
		for _, column := range r.dates {
			v := &b.Row(i)[column]
			if t, err := v.Time(); !v.IsNull() && (err != nil || t.Year() == 0) {
				*v = transfer.Null()
				b.Adjust()
			}
		}
	}
	return err
}

func (r *tableRows) Close() error { return errors.Join(r.Source.Close(), r.statement.Close()) }
