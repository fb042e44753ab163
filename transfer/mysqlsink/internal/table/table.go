// Package table describes a MySQL table, judges its keys, and words the statements that write to it.
package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/mysqlconn"
	"github.com/hivebridge/hivebridge/internal/mysqltype"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/fault"
)

// Table is what the server says of a table or view.
type Table struct {
	Database      string
	Name          string
	Engine        string // "a view" for a view, so that it fits a message
	Transactional bool
	Columns       Columns
	Unique        []Index
}

// Index is a unique index.
type Index struct {
	Name    string
	Columns Columns
	// Partial says that it also covers a prefix or an expression, and so can equate values that differ.
	Partial bool
}

const viewEngine = "a view"

// IsView reports whether it is a view, whose engine and keys cannot be told.
func (t *Table) IsView() bool { return t.Engine == viewEngine }

// Quoted returns its full name as SQL.
func (t *Table) Quoted() string { return sqlscan.Backtick(t.Database, t.Name) }

// Describe reads "table" or "database.table".
func Describe(ctx context.Context, session *mysqlconn.Session, name string) (*Table, error) {
	database, name, err := sqlscan.Table(name)
	if err != nil {
		return nil, err
	}
	t := &Table{Database: database, Name: name}

	err = t.readColumns(ctx, session)
	if code := fault.Code(err); code == fault.NoSuchTable || code == fault.NoSuchDatabase {
		return nil, errkind.Mark(transfer.ErrNoTable, err)
	}
	if err != nil {
		return nil, err
	}
	if err := session.CheckNotShadowed(ctx, t.Quoted()); err != nil {
		return nil, err
	}
	if err := t.readUniqueIndexes(ctx, session); err != nil {
		return nil, err
	}
	if err := t.readEngine(ctx, session); err != nil {
		return nil, fmt.Errorf("finding its engine: %w", err)
	}
	return t, nil
}

func (t *Table) readColumns(ctx context.Context, session *mysqlconn.Session) error {
	rows, err := session.Query(ctx, "SHOW FULL COLUMNS FROM "+t.Quoted())
	for _, row := range rows {
		extra := strings.ToLower(row.Text("Extra"))
		says := func(word string) bool { return strings.Contains(extra, word) }
		t.Columns = append(t.Columns, &Column{
			Name:          row.Text("Field"),
			Declared:      row.Text("Type"),
			Type:          mysqltype.Parse(row.Text("Type")),
			Collation:     row.Text("Collation"),
			Nullable:      row.Text("Null") == "YES",
			HasDefault:    row.Cell("Default").Valid,
			AutoIncrement: says("auto_increment"),
			AutoUpdated:   says("on update"),
			Generated:     says("virtual") || says("stored") || says("persistent"),
			Invisible:     says("invisible"),
		})
	}
	return err
}

func (t *Table) readUniqueIndexes(ctx context.Context, session *mysqlconn.Session) error {
	parts, err := session.Query(ctx, "SHOW INDEX FROM "+t.Quoted()+" WHERE Non_unique = 0")
	for _, part := range parts {
		if part.Text("Seq_in_index") == "1" {
			t.Unique = append(t.Unique, Index{Name: part.Text("Key_name")})
		}
		index := &t.Unique[len(t.Unique)-1]

		column := t.Columns.Find(part.Text("Column_name"))
		isExpression := column == nil
		isPrefix := part.Cell("Sub_part").Valid
		if isExpression || isPrefix {
			index.Partial = true
		} else {
			index.Columns = append(index.Columns, column)
		}
	}
	return err
}

const engineQuery = `SELECT t.TABLE_SCHEMA, t.ENGINE, e.TRANSACTIONS
	FROM information_schema.TABLES t LEFT JOIN information_schema.ENGINES e ON e.ENGINE = t.ENGINE
	WHERE t.TABLE_SCHEMA = COALESCE(NULLIF(?, ''), DATABASE()) AND t.TABLE_NAME = ?`

func (t *Table) readEngine(ctx context.Context, session *mysqlconn.Session) error {
	rows, err := session.Query(ctx, engineQuery, t.Database, t.Name)
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		return errors.New("information_schema does not list it")
	}
	t.Database = rows[0].Text("TABLE_SCHEMA")
	t.Engine = cmp.Or(rows[0].Text("ENGINE"), viewEngine)
	t.Transactional = rows[0].Text("TRANSACTIONS") == "YES"
	return nil
}

// Pick finds columns that a statement can write.
func (t *Table) Pick(names []string) (Columns, error) {
	var picked Columns
	for _, name := range names {
		column := t.Columns.Find(name)
		switch {
		case column == nil:
			return nil, mismatch("there is no column %q among %s", name, t.Columns.Quoted())
		case slices.Contains(picked, column):
			return nil, mismatch("column %s is named twice", column.Name)
		case column.Generated:
			return nil, mismatch("column %s is generated, and cannot be written", column.Name)
		}
		picked = append(picked, column)
	}
	return picked, nil
}

// CheckFilled refuses an insert that leaves out a column which the server cannot fill.
func (t *Table) CheckFilled(written Columns) error {
	for _, column := range t.Columns {
		serverFills := column.Nullable || column.HasDefault || column.AutoIncrement || column.Generated
		if !serverFills && !slices.Contains(written, column) {
			return mismatch("column %s is NOT NULL and has no default, but gets no value", column.Name)
		}
	}
	return nil
}

func mismatch(format string, args ...any) error {
	return errkind.Errorf(transfer.ErrSchemaMismatch, format, args...)
}
