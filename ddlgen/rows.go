package ddlgen

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/internal/mysqlconn"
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

// Rows reads every row of the table exactly, whatever the DSN or the session's variables. Only the time zone
// is the session's: TIMESTAMP columns come in it. The context must last until the source is closed.
//
// The source holds one of the pool's connections from this call on, so two at once need a pool of two.
func (t *MySQLTable) Rows(ctx context.Context, db *sql.DB, opts *RowOptions) (transfer.Source, error) {
	opts = cmp.Or(opts, &RowOptions{})
	session, err := mysqlconn.Open(ctx, db, mysqlconn.UntilDone)
	if err != nil {
		return nil, fmt.Errorf("reading %s from MySQL: %w", t.Name, err)
	}

	src := &tableRows{session: session}
	src.ctx, src.cancel = context.WithCancel(ctx)
	src.Source, err = t.query(src.ctx, session)
	if err != nil {
		src.cancel()
		session.Close(ctx)
		return nil, fmt.Errorf("reading %s from MySQL: %w", t.Name, err)
	}

	// The names are ours, since the DSN's columnsWithAlias changes the driver's.
	src.schema = slices.Clone(src.Source.Schema())
	for i, column := range t.Columns {
		src.schema[i].Name = renamed(opts.Rename, column.Name)
		if opts.ZeroDatesAsNull && column.isDate() {
			src.nullDates = append(src.nullDates, i)
		}
	}
	return src, nil
}

func (c MySQLColumn) isDate() bool {
	base := mysqltype.Parse(c.Type).Base
	return base == "date" || base == "datetime" || base == "timestamp"
}

// selectTerm casts the types that an option of the driver would change.
func (c MySQLColumn) selectTerm() string {
	name := sqlscan.Backtick(c.Name)
	typ := mysqltype.Parse(c.Type)
	switch {
	case c.isDate(): // for parseTime
		return "CAST(" + name + " AS CHAR)"
	case typ.Base == "tinyint": // for tinyInt1IsBool
		return "CAST(" + name + " AS SIGNED)"
	}
	return name
}

func (t *MySQLTable) query(ctx context.Context, session *mysqlconn.Session) (transfer.Source, error) {
	table := sqlscan.Backtick(t.Database, t.Name)
	if err := session.CheckNotShadowed(ctx, table); err != nil {
		return nil, err
	}
	var terms []string
	for _, column := range t.Columns {
		terms = append(terms, column.selectTerm())
	}

	// It is prepared, because otherwise MySQL gives only six digits of a FLOAT.
	statement, err := session.Prepare(ctx, "SELECT "+strings.Join(terms, ", ")+" FROM "+table)
	if err != nil {
		return nil, err
	}
	rows, err := statement.QueryContext(ctx) //nolint:rowserrcheck // the source does
	if err != nil {
		return nil, err
	}
	return transfer.FromRows(rows)
}

type tableRows struct {
	transfer.Source
	schema    transfer.Schema
	nullDates []int // the columns whose impossible dates become NULL

	session *mysqlconn.Session // nil once it is given back
	ctx     context.Context    // of the query
	cancel  context.CancelFunc
	ended   bool // every row has been read
}

func (r *tableRows) Schema() transfer.Schema { return r.schema }

func (r *tableRows) Read(ctx context.Context, b *transfer.Batch) error {
	err := r.Source.Read(ctx, b)
	r.ended = err == io.EOF

	for _, column := range r.nullDates {
		for i := range b.Len() {
			row := b.Row(i)
			if isImpossibleDate(row[column]) {
				row[column] = transfer.Null()
				b.Adjust()
			}
		}
	}
	return err
}

func isImpossibleDate(v transfer.Value) bool {
	t, err := v.Time()
	return !v.IsNull() && (err != nil || t.Year() == 0)
}

func (r *tableRows) Close() error {
	session := r.session
	if session == nil {
		return nil
	}
	r.session = nil
	defer r.cancel()
	defer session.Close(r.ctx)

	if r.ended {
		return r.Source.Close()
	}
	// Only closing the connection stops a result. The source's error then says no more than that.
	r.cancel()
	_ = r.Source.Close()
	return nil
}
