// Package live gives tests databases of their own on the local stack, whatever the environment names.
// A server that is not running fails the test.
package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// Address returns the URL, DSN or address of a service.
// HIVEBRIDGE_TEST_MYSQL=mariadb and HIVEBRIDGE_TEST_HIVE=hive2 put another of the stack's servers in its place.
func Address(t testing.TB, service string) string {
	t.Helper()
	servers, err := stack.Open(io.Discard)
	Must(t, err)
	_, address, err := servers.Address(Server(service))
	Must(t, err)
	return address
}

// Server returns the name of the server that stands for a service in this run.
func Server(service string) string {
	return cmp.Or(os.Getenv("HIVEBRIDGE_TEST_"+strings.ToUpper(service)), service)
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Name returns a new name for a database or table.
func Name() string { return "test_" + strings.ToLower(rand.Text()[:10]) }

// Hive is a session in a new database.
type Hive struct {
	*hs2.Session
	Database, URL string
	t             testing.TB
}

// NewHive makes a database, runs the statements in it, and drops it when the test ends.
func NewHive(t testing.TB, statements ...string) *Hive {
	t.Helper()
	url, database := Address(t, stack.Hive), Name()
	session, err := hs2.Open(t.Context(), url, nil)
	Must(t, err)
	h := &Hive{session, database, strings.Replace(url, "/default", "/"+database, 1), t}
	t.Cleanup(func() {
		_ = session.Close()
		fresh, err := hs2.Open(context.Background(), url, nil)
		Must(t, err)
		defer fresh.Close()
		Must(t, fresh.Exec(context.Background(), "DROP DATABASE IF EXISTS "+database+" CASCADE"))
	})
	h.Do("CREATE DATABASE "+database, "USE "+database)
	h.Do(statements...)
	return h
}

// Do runs statements.
func (h *Hive) Do(statements ...string) {
	h.t.Helper()
	for _, s := range statements {
		if err := h.Exec(h.t.Context(), s); err != nil {
			h.t.Fatalf("%.2000s\n%v", s, err)
		}
	}
}

// Rows runs a query.
func (h *Hive) Rows(query string) []transfer.Row {
	h.t.Helper()
	rows, err := h.QueryAll(h.t.Context(), query)
	Must(h.t, err)
	return rows
}

// MySQL is a pool in a new database.
type MySQL struct {
	*sql.DB
	Database, DSN string
	t             testing.TB
}

// NewMySQL makes a database, runs the statements in it, and drops it when the test ends.
func NewMySQL(t testing.TB, statements ...string) *MySQL {
	t.Helper()
	config, err := mysql.ParseDSN(Address(t, stack.MySQL))
	Must(t, err)
	admin := (&MySQL{DSN: config.FormatDSN(), t: t}).With(func(*mysql.Config) {})
	config.DBName = Name()
	admin.Do("CREATE DATABASE " + config.DBName)
	t.Cleanup(func() { admin.Do("DROP DATABASE " + config.DBName) })
	db := (&MySQL{Database: config.DBName, DSN: config.FormatDSN(), t: t}).With(func(*mysql.Config) {})
	db.Do(statements...)
	return db
}

// With opens a second pool on the same database, with other settings.
func (m *MySQL) With(change func(*mysql.Config)) *MySQL {
	m.t.Helper()
	config, err := mysql.ParseDSN(m.DSN)
	Must(m.t, err)
	config.Logger = &mysql.NopLogger{}
	change(config)
	connector, err := mysql.NewConnector(config)
	Must(m.t, err)
	db := sql.OpenDB(connector)
	m.t.Cleanup(func() { _ = db.Close() })
	return &MySQL{db, m.Database, config.FormatDSN(), m.t}
}

// Do runs statements.
func (m *MySQL) Do(statements ...string) {
	m.t.Helper()
	for _, s := range statements {
		if _, err := m.ExecContext(context.Background(), s); err != nil {
			m.t.Fatalf("%.2000s\n%v", s, err)
		}
	}
}

// Rows runs a query, prepared so that floats are exact.
func (m *MySQL) Rows(query string) []transfer.Row {
	m.t.Helper()
	statement, err := m.PrepareContext(m.t.Context(), query)
	Must(m.t, err)
	defer statement.Close()
	result, err := statement.QueryContext(m.t.Context()) //nolint:rowserrcheck // the source does
	Must(m.t, err)
	src, err := transfer.FromRows(result)
	Must(m.t, err)
	rows, err := transfertest.Collect(m.t.Context(), src)
	Must(m.t, err)
	return rows
}

// Text writes rows as "1,a;2,NULL".
func Text(rows []transfer.Row) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, v := range row {
			cells[j] = v.String()
		}
		lines[i] = strings.Join(cells, ",")
	}
	return strings.Join(lines, ";")
}

// Want fails the test unless the rows read as the text.
func Want(t testing.TB, rows []transfer.Row, text string) {
	t.Helper()
	if got := Text(rows); got != text {
		t.Errorf("the rows are\n%.2000q, not\n%.2000q", got, text)
	}
}

// WantError fails the test unless err holds each of the pieces.
func WantError(t testing.TB, err error, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if err == nil || !strings.Contains(err.Error(), piece) {
			t.Errorf("the error lacks %q: %v", piece, err)
		}
	}
}

// Java compiles a program of one file against the jars of one of the stack's POMs, or none, and returns its command line.
func Java(t testing.TB, pom, source string) []string {
	t.Helper()
	servers, err := stack.Open(os.Stderr)
	Must(t, err)
	argv, err := servers.CompileJava(t.Context(), pom, source, t.TempDir())
	Must(t, err)
	return argv
}
