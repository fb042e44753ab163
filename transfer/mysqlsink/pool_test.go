//go:build integration

package mysqlsink_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"golang.org/x/sync/errgroup"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

// withOptions opens a pool of one connection, whose DSN has those options too.
func withOptions(t *testing.T, db *live.MySQL, options string) *live.MySQL {
	separator := "?"
	if strings.Contains(db.DSN, "?") {
		separator = "&"
	}
	pool := db.With(func(c *mysql.Config) {
		parsed, err := mysql.ParseDSN(db.DSN + separator + options)
		live.Must(t, err)
		parsed.Logger = c.Logger
		*c = *parsed
	})
	pool.SetMaxOpenConns(1)
	return pool
}

func copyTable(ctx context.Context, db *live.MySQL, from string, to transfer.Sink) error {
	table, err := ddlgen.ReadMySQL(ctx, db.DB, db.Database, from)
	if err != nil {
		return err
	}
	rows, err := table.Rows(ctx, db.DB, nil)
	if err != nil {
		return err
	}
	_, err = transfer.Copy(ctx, to, rows, nil)
	return err
}

// hostileOptions returns options of a DSN that would each change a result, if the sink let them.
func hostileOptions() []string {
	options := []string{
		"charset=latin1", "charset=utf8", "collation=gbk_chinese_ci", "character_set_results=NULL",
		"character_set_results=utf16", "tinyInt1IsBool=true", "columnsWithAlias=true", "clientFoundRows=true",
		"interpolateParams=true", "multiStatements=true", "compress=true", "maxAllowedPacket=2048",
		"parseTime=true&loc=America%2FNew_York&timeTruncate=1h",
		"sql_select_limit=0", "sql_select_limit=1", "max_join_size=1", "sql_safe_updates=1", "sql_auto_is_null=1",
		"autocommit=0", "completion_type=CHAIN", "completion_type=2", "max_error_count=0", "sql_notes=0",
		"unique_checks=0", "foreign_key_checks=0", "lc_messages=%27de_DE%27", "sql_quote_show_create=0",
		"sql_mode=%27ANSI,PAD_CHAR_TO_FULL_LENGTH,NO_BACKSLASH_ESCAPES,NO_UNSIGNED_SUBTRACTION%27",
	}
	if live.Server(stack.MySQL) == stack.MySQL {
		return append(options, "transaction_isolation=%27READ-UNCOMMITTED%27", "max_execution_time=1000")
	}
	return append(options, "sql_mode=%27ORACLE,EMPTY_STRING_IS_NULL%27", "check_constraint_checks=0",
		"tx_isolation=%27READ-UNCOMMITTED%27", "max_statement_time=1")
}

func TestNoOptionOfThePoolChangesAResultOrIsChanged(t *testing.T) {
	const columns = "(id int PRIMARY KEY, flag tinyint(1), text varchar(9), fixed char(3), at datetime(6), f float)"
	newDatabase := func(t *testing.T) *live.MySQL {
		return live.NewMySQL(t, "CREATE TABLE a "+columns, "CREATE TABLE b "+columns,
			"INSERT INTO a VALUES (1, 2, '😀\\\\', 'x', '2024-03-10 02:30:00.5', 1234567.5)",
			"INSERT INTO a VALUES (2, NULL, '', '', NULL, NULL)")
	}
	const state = "SELECT CONNECTION_ID(), @@sql_mode, @@sql_select_limit, @@sql_big_selects, @@completion_type, " +
		"@@character_set_client, @@character_set_results, @@collation_connection, @@foreign_key_checks, " +
		"@@unique_checks, @@sql_safe_updates, @@max_error_count, @@sql_notes, @@lc_messages, @@autocommit LIMIT 1"

	for _, options := range hostileOptions() {
		t.Run(options, func(t *testing.T) {
			db := newDatabase(t)
			want := live.Text(db.Rows("SELECT * FROM a"))
			pool := withOptions(t, db, options)
			before := live.Text(pool.Rows(state))
			for _, sink := range []transfer.Sink{
				mysqlsink.Replace(pool.DB, "b", mysqlsink.All(), nil),
				mysqlsink.Replace(pool.DB, "b", mysqlsink.Where("id > ?", 0), &mysqlsink.Options{Bulk: true}),
				mysqlsink.Upsert(pool.DB, "b", []string{"id"}, nil),
				mysqlsink.Update(pool.DB, "b", []string{"id"}, nil),
			} {
				live.Must(t, copyTable(t.Context(), pool, "a", sink))
				live.Want(t, db.Rows("SELECT * FROM b"), want)
			}
			live.WantError(t, write(t, mysqlsink.Append(pool.DB, "b", nil), "id", "1"), "Duplicate entry")

			live.Want(t, pool.Rows(state), before)
			// This is allowed only outside a transaction.
			pool.Do("SET TRANSACTION READ WRITE")
		})
	}
}

func TestWhatCannotBeUndoneInASessionIsRefusedByName(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (at datetime)")
	const at = "2024-01-02 00:00:00"

	readOnly := withOptions(t, db, "autocommit=1")
	readOnly.Do("SET SESSION TRANSACTION READ ONLY")
	live.WantError(t, write(t, mysqlsink.Append(readOnly.DB, "t", nil), "at", at), "transaction_read_only")

	shadowed := withOptions(t, db, "autocommit=1")
	shadowed.Do("CREATE TEMPORARY TABLE t (at datetime)")
	live.WantError(t, write(t, mysqlsink.Append(shadowed.DB, "t", nil), "at", at), "TEMPORARY")

	day := mysqlsink.Where("at = ?", time.Date(2024, 1, 2, 0, 0, 0, 0, time.UTC))
	inNewYork := withOptions(t, db, "loc=America%2FNew_York")
	live.WantError(t, write(t, mysqlsink.Replace(inNewYork.DB, "t", day, nil), "at", at), "loc", "2024-01-01 19:00")
	live.Must(t, write(t, mysqlsink.Replace(db.DB, "t", day, nil), "at", at))
}

func TestAPoolThatSkipsForeignKeysIsToldOfTheOption(t *testing.T) {
	pool := withOptions(t, family(t, ""), "foreign_key_checks=0")
	live.WantError(t, write(t, mysqlsink.Append(pool.DB, "child", nil), "id,code", "11,z"), "NoForeignKeyChecks")
}

func TestCopiesWithinOnePoolFinish(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE a (n decimal(5,2))", "CREATE TABLE b (n decimal(5,1))",
		"INSERT INTO a VALUES (1), (2.5)")
	db.SetMaxOpenConns(2)
	var copies errgroup.Group
	for range 6 {
		copies.Go(func() error { return copyTable(t.Context(), db, "a", mysqlsink.Append(db.DB, "b", nil)) })
	}
	live.Must(t, copies.Wait())
	live.Want(t, db.Rows("SELECT SUM(n) FROM b"), "21.0")

	// Rows that were spooled before the table was known are checked all the same.
	db.SetMaxOpenConns(1)
	db.Do("INSERT INTO a VALUES (1.25)")
	live.WantError(t, copyTable(t.Context(), db, "a", mysqlsink.Append(db.DB, "b", nil)), "row 3, column n", "rounded")
}

func TestACallbackThatNeedsTheLastConnectionIsNoDeadlock(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (n int, CHECK (n > 0))", "CREATE TABLE rejects (line int)")
	db.SetMaxOpenConns(1)
	opts := &transfer.Options{MaxRejects: 9, OnReject: func(bad *transfer.RowError) error {
		_, err := db.ExecContext(t.Context(), "INSERT INTO rejects VALUES (?)", bad.Origin.Line)
		return err
	}}

	_, err := transfer.Copy(t.Context(), mysqlsink.Append(db.DB, "t", nil), source("n", "1;x;-1;2"), opts)
	live.Must(t, err)
	live.Want(t, db.Rows("SELECT n FROM t"), "1;2")
	live.Want(t, db.Rows("SELECT line FROM rejects"), "2;3")

	_, err = transfer.Copy(t.Context(), mysqlsink.Append(db.DB, "t", nil), source("n", "-1;3;-2"), opts)
	live.WantError(t, err, "SetMaxOpenConns")
	live.Want(t, db.Rows("SELECT n FROM t"), "1;2")
}

func TestALookupOnAPoolThatTheSourceHasFilledNamesThePool(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE d (id int AUTO_INCREMENT PRIMARY KEY, name varchar(5) UNIQUE)")
	db.SetMaxOpenConns(1)
	table := mysqlsink.DimensionTable{Table: "d", ID: "id", Key: []string{"name"}, PoolWait: 50 * time.Millisecond}
	dimension, err := mysqlsink.OpenDimension(t.Context(), db.DB, table)
	live.Must(t, err)

	held, err := db.Conn(t.Context())
	live.Must(t, err)
	defer held.Close()
	_, err = dimension.ID(t.Context(), transfer.String("a"))
	live.WantError(t, err, "SetMaxOpenConns", "PoolWait")
}

func TestClosingALargeReadEarlyFreesThePool(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE ten (n int)", "INSERT INTO ten VALUES (0)"+strings.Repeat(", (0)", 9),
		"CREATE VIEW endless AS SELECT REPEAT(a.n, 1000000) AS v FROM ten a, ten b, ten c, ten d, ten e")
	db.SetMaxOpenConns(1)
	stop := errors.New("enough")
	sink := transfer.NewSink(func(context.Context, transfer.Schema, *transfer.Ledger) (transfer.Run, error) {
		return nil, stop
	})
	if err := copyTable(t.Context(), db, "endless", sink); !errors.Is(err, stop) {
		t.Error(err)
	}
	live.Want(t, db.Rows("SELECT COUNT(*) FROM ten"), "10")
}

func TestThePoolGetsItsSessionBackUnchanged(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (v varchar(5) UNIQUE)")
	db.SetMaxOpenConns(1)
	db.Do("SET sql_mode = 'ANSI_QUOTES', sql_notes = 0", "SET NAMES latin1")
	const state = "SELECT CONNECTION_ID(), @@sql_mode, @@sql_notes, @@collation_connection, " +
		"@@character_set_client, @@character_set_results"
	before := live.Text(db.Rows(state))

	sink := mysqlsink.Replace(db.DB, "t", mysqlsink.All(), nil)
	live.Must(t, write(t, sink, "v", "😀"))
	live.WantError(t, write(t, sink, "v", "a;a"), "Duplicate")

	live.Want(t, db.Rows(state), before)
	live.Want(t, db.Rows("SELECT HEX(v), RELEASE_ALL_LOCKS() FROM t"), "F09F9880,0")
}
