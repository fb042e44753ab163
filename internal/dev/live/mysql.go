package live

import (
	"context"
	"database/sql"
	"testing"

	"github.com/go-sql-driver/mysql"

	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// MySQL is a pool in a new database.
type MySQL struct {
	*sql.DB
	Database string
	DSN      string // leads to Database
	t        testing.TB
}

// NewMySQL makes a database, runs the statements in it, and drops it when the test ends.
func NewMySQL(t testing.TB, statements ...string) *MySQL {
	t.Helper()
	config, err := mysql.ParseDSN(Address(t, stack.MySQL))
	Must(t, err)
	admin := openMySQL(t, "", config.FormatDSN(), nil)

	config.DBName = Name()
	admin.Do("CREATE DATABASE " + config.DBName)
	t.Cleanup(func() { admin.Do("DROP DATABASE " + config.DBName) })

	db := openMySQL(t, config.DBName, config.FormatDSN(), nil)
	db.Do(statements...)
	return db
}

// With opens a second pool on the same database, with other settings.
func (m *MySQL) With(change func(*mysql.Config)) *MySQL {
	m.t.Helper()
	return openMySQL(m.t, m.Database, m.DSN, change)
}

// openMySQL opens a pool, and closes it when the test ends. change, if not nil, edits the settings.
func openMySQL(t testing.TB, database, dsn string, change func(*mysql.Config)) *MySQL {
	t.Helper()
	config, err := mysql.ParseDSN(dsn)
	Must(t, err)
	config.Logger = &mysql.NopLogger{}
	if change != nil {
		change(config)
	}

	connector, err := mysql.NewConnector(config)
	Must(t, err)
	db := sql.OpenDB(connector)
	t.Cleanup(func() { _ = db.Close() })
	return &MySQL{DB: db, Database: database, DSN: config.FormatDSN(), t: t}
}

// Do runs statements.
func (m *MySQL) Do(statements ...string) {
	m.t.Helper()
	for _, statement := range statements {
		if _, err := m.ExecContext(context.Background(), statement); err != nil {
			m.t.Fatalf("%.2000s\n%v", statement, err)
		}
	}
}

// Rows runs a query, prepared so that floats are exact.
func (m *MySQL) Rows(query string) []transfer.Row {
	m.t.Helper()
	statement, err := m.PrepareContext(m.t.Context(), query)
	Must(m.t, err)
	defer statement.Close()

	result, err := statement.QueryContext(m.t.Context()) //nolint:rowserrcheck // FromRows checks Err
	Must(m.t, err)
	src, err := transfer.FromRows(result)
	Must(m.t, err)
	rows, err := transfertest.Collect(m.t.Context(), src)
	Must(m.t, err)
	return rows
}
