package live

import (
	"context"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/transfer"
)

// Hive is a session in a new database.
type Hive struct {
	*hs2.Session
	Database string
	URL      string // leads to Database
	t        testing.TB
}

// NewHive makes a database, runs the statements in it, and drops it when the test ends.
func NewHive(t testing.TB, statements ...string) *Hive {
	t.Helper()
	return NewHiveOn(t, stack.Hive, statements...)
}

// NewHiveOn is [NewHive] on one of the stack's other servers.
func NewHiveOn(t testing.TB, service string, statements ...string) *Hive {
	t.Helper()
	url := Address(t, service)
	session, err := hs2.Open(t.Context(), url, nil)
	Must(t, err)

	database := Name()
	h := &Hive{
		Session:  session,
		Database: database,
		URL:      strings.Replace(url, "/default", "/"+database, 1),
		t:        t,
	}
	t.Cleanup(func() {
		// The test may have closed or broken its session, so a fresh one drops the database.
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
	for _, statement := range statements {
		if err := h.Exec(h.t.Context(), statement); err != nil {
			h.t.Fatalf("%.2000s\n%v", statement, err)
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

// HasTransactions reports whether the Hive of this run can have transactional tables.
func HasTransactions() bool {
	server := Server(stack.Hive)
	return server == stack.Hive4 || server == stack.HiveACID
}
