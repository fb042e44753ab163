//go:build integration

package cookbook

import (
	"context"
	"database/sql"
	"log"
	"os"
	"slices"
	"testing"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
)

// In a program, these come from sql.Open and hs2.Open.
var (
	db   *sql.DB
	hive *hs2.Session
)

func TestMain(m *testing.M) { os.Exit(runWithTables(m)) }

func runWithTables(m *testing.M) int {
	setUp := &wholeRun{}
	defer setUp.cleanUp()

	const payment = "(id int, amount decimal(9,2), dt date, PRIMARY KEY (dt, id))"
	db = live.NewMySQL(setUp,
		"CREATE TABLE orders "+payment,
		"CREATE TABLE refunds "+payment,
		"CREATE TABLE products (id int PRIMARY KEY, price decimal(6,2), added_at datetime, note text)",
		"CREATE TABLE visits (shop text, pv int)",
	).DB
	hive = live.NewHive(setUp,
		"CREATE TABLE events (id int, type string, amount decimal(9,2)) PARTITIONED BY (dt string) STORED AS ORC",
	).Session
	return m.Run()
}

// wholeRun stands for a test while the databases are made, since Examples have none.
type wholeRun struct {
	testing.TB
	cleanups []func()
}

func (*wholeRun) Helper()                           {}
func (*wholeRun) Context() context.Context          { return context.Background() }
func (*wholeRun) Fatal(args ...any)                 { log.Panic(args...) }
func (*wholeRun) Fatalf(format string, args ...any) { log.Panicf(format, args...) }
func (w *wholeRun) Cleanup(cleanup func())          { w.cleanups = append(w.cleanups, cleanup) }

func (w *wholeRun) cleanUp() {
	for _, cleanup := range slices.Backward(w.cleanups) {
		cleanup()
	}
}
