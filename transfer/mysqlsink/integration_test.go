//go:build integration

package mysqlsink_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// source reads "1,a;2,NULL" as rows of the named columns.
func source(columns, text string) *transfertest.Source {
	var rows []transfer.Row
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }) {
		row := transfertest.Row(strings.Split(line, ",")...)
		for i, v := range row {
			if v.Text() == "NULL" {
				row[i] = transfer.Null()
			}
		}
		rows = append(rows, row)
	}
	return transfertest.NewSource(transfer.Strings(strings.Split(columns, ",")...), rows...)
}

func write(t *testing.T, sink transfer.Sink, columns, text string) error {
	_, err := transfer.Copy(t.Context(), sink, source(columns, text), nil)
	return err
}

func bothWays(t *testing.T, test func(t *testing.T, bulk bool)) {
	t.Run("prepared", func(t *testing.T) { test(t, false) })
	t.Run("bulk", func(t *testing.T) { test(t, true) })
}

func TestEachModeKeepsTheSinkContract(t *testing.T) {
	for name, open := range map[string]func(*live.MySQL) transfer.Sink{
		"append": func(db *live.MySQL) transfer.Sink { return mysqlsink.Append(db.DB, "t", nil) },
		"append bulk": func(db *live.MySQL) transfer.Sink {
			return mysqlsink.Append(db.DB, "t", &mysqlsink.Options{Bulk: true})
		},
		"replace": func(db *live.MySQL) transfer.Sink {
			return mysqlsink.Replace(db.DB, db.Database+".`t`", mysqlsink.All(), nil)
		},
		"replace bulk": func(db *live.MySQL) transfer.Sink {
			return mysqlsink.Replace(db.DB, "t", mysqlsink.Where("id < ?", 9999), &mysqlsink.Options{Bulk: true})
		},
		"upsert": func(db *live.MySQL) transfer.Sink { return mysqlsink.Upsert(db.DB, "t", []string{"ID"}, nil) },
		"update": func(db *live.MySQL) transfer.Sink { return mysqlsink.Update(db.DB, "t", []string{"id"}, nil) },
	} {
		t.Run(name, func(t *testing.T) {
			transfertest.TestSink(t, func(t *testing.T) transfertest.Target {
				db := live.NewMySQL(t, "CREATE TABLE t (id int PRIMARY KEY, name varchar(100), CHECK (name <> 'refused'))")
				if name == "update" {
					var tuples []string
					for id := -10; id < 2500; id++ {
						tuples = append(tuples, fmt.Sprintf("(%d, 'untouched')", id))
					}
					db.Do("INSERT INTO t VALUES " + strings.Join(tuples, ","))
				}
				var emptying func() transfer.Sink
				if strings.HasPrefix(name, "replace") {
					emptying = func() transfer.Sink {
						return mysqlsink.Replace(db.DB, "t", mysqlsink.All(), &mysqlsink.Options{AllowEmpty: true})
					}
				}
				return transfertest.Target{
					EmptyingSink: emptying,
					Sink:         func() transfer.Sink { return open(db) },
					Rows:         func() []transfer.Row { return db.Rows("SELECT * FROM t WHERE NOT name <=> 'untouched'") },
					BadRow:       transfer.Row{transfer.Int(2499), transfer.String("refused")},
					Appends:      strings.HasPrefix(name, "append"),
				}
			})
		})
	}
}

func TestFromRowsKeepsTheSourceContract(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (id bigint unsigned, f float, b bit(9), d date)",
		"INSERT INTO t VALUES (18446744073709551615, 0.5, 257, '2014-12-11'), (1, NULL, NULL, NULL)")
	want := []transfer.Row{
		{transfer.Decimal("18446744073709551615"), transfer.Float(0.5), transfer.Decimal("257"), transfer.Date("2014-12-11")},
		{transfer.Decimal("1"), {}, {}, {}},
	}
	transfertest.TestSource(t, want, func(t *testing.T) transfer.Source {
		rows, err := db.QueryContext(t.Context(), "SELECT * FROM t") //nolint:rowserrcheck // the source does
		live.Must(t, err)
		src, err := transfer.FromRows(rows)
		live.Must(t, err)
		return src
	})
}

func TestReplaceChangesOnlyItsSlice(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (dt char(1), n int UNIQUE)", "INSERT INTO t VALUES ('a', 1), ('b', 2)")
	day := mysqlsink.Where("dt = ? -- the day", "b")
	live.Must(t, write(t, mysqlsink.Replace(db.DB, "t", day, nil), "n,dt", "3,b"))
	live.WantError(t, write(t, mysqlsink.Replace(db.DB, "t", day, nil), "dt,n", "b,4;c,5"), "1 of the 2 new rows lie outside")
	live.WantError(t, write(t, mysqlsink.Replace(db.DB, "t", mysqlsink.Delete("truncate TABLE `t`;"), nil), "dt,n", "b,4;b,4"), "row 2", "Duplicate")
	for _, rows := range []string{"", "b,1", "b,x"} {
		_, err := transfer.Copy(t.Context(), mysqlsink.Replace(db.DB, "t", day, nil), source("dt,n", rows), &transfer.Options{MaxRejects: 9})
		if !errors.Is(err, transfer.ErrEmpty) {
			t.Errorf("%q: %v", rows, err)
		}
	}
	live.Want(t, db.Rows("SELECT * FROM t ORDER BY n"), "a,1;b,3")
	emptying := mysqlsink.Replace(db.DB, "t", day, &mysqlsink.Options{AllowEmpty: true})
	if live.Must(t, write(t, emptying, "dt,n", "")); emptying.Deleted() != 1 {
		t.Errorf("%d rows count as deleted", emptying.Deleted())
	}
	live.Want(t, db.Rows("SELECT * FROM t"), "a,1")
	var log strings.Builder
	logged := &mysqlsink.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}
	live.Must(t, write(t, mysqlsink.Replace(db.DB, "t", mysqlsink.Delete("delete from t where dt = 'a'"), logged), "dt,n", "a,2;b,3"))
	live.WantError(t, errors.New(log.String()), "does not cover all new rows", "rows=1")
}

func TestWhatCannotWorkIsRefusedBeforeAnyWrite(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (a int NOT NULL, b int, g int AS (a + 1))", "CREATE TABLE old (a int, b int) ENGINE=MyISAM",
		"CREATE TABLE two (a int PRIMARY KEY, b int UNIQUE)", "CREATE TABLE prefix (a text, b int, UNIQUE (a(5)))")
	key, columns := []string{"a"}, func(names ...string) *mysqlsink.Options { return &mysqlsink.Options{Columns: names} }
	for want, sink := range map[string]*mysqlsink.Sink{
		"doesn't exist":                 mysqlsink.Append(db.DB, "missing", nil),
		"is not a table name":           mysqlsink.Append(db.DB, "t; DROP TABLE t", nil),
		"2 columns, but 1 are named":    mysqlsink.Append(db.DB, "t", columns("a")),
		`no column "c"`:                 mysqlsink.Append(db.DB, "t", columns("a", "c")),
		"named twice":                   mysqlsink.Append(db.DB, "t", columns("a", "A")),
		"generated":                     mysqlsink.Append(db.DB, "t", columns("a", "g")),
		"MyISAM":                        mysqlsink.Append(db.DB, "old", nil),
		"(`a`) is not a unique index":   mysqlsink.Upsert(db.DB, "t", key, nil),
		"is not a unique index, so":     mysqlsink.Upsert(db.DB, "prefix", key, nil),
		"not a unique index":            mysqlsink.Update(db.DB, "t", key, nil),
		"unique index b could":          mysqlsink.Upsert(db.DB, "two", key, nil),
		"cannot update rows":            mysqlsink.Update(db.DB, "two", key, &mysqlsink.Options{Bulk: true}),
		"neither DELETE nor TRUNCATE":   mysqlsink.Replace(db.DB, "t", mysqlsink.Delete("drop table t"), nil),
		"more than one statement":       mysqlsink.Replace(db.DB, "t", mysqlsink.Delete("delete from t; commit"), nil),
		"old is MyISAM":                 mysqlsink.Replace(db.DB, "t", mysqlsink.Delete("delete from old where a = 1"), nil),
		"Unknown column":                mysqlsink.Replace(db.DB, "t", mysqlsink.Where("day = 1"), nil),
		"the slice to replace is empty": mysqlsink.Replace(db.DB, "t", mysqlsink.Where(""), nil),
		"making the spool":              mysqlsink.Append(db.DB, "t", &mysqlsink.Options{SpoolDir: t.TempDir() + "/missing"}),
	} {
		live.WantError(t, sink.Begin(t.Context(), transfer.Strings("a", "b"), nil), want)
	}
	live.WantError(t, mysqlsink.Append(db.DB, "t", nil).Check(t.Context(), transfer.Strings("b")), "column a is NOT NULL")
	live.Must(t, write(t, mysqlsink.Append(db.DB, "old", &mysqlsink.Options{AllowNonTransactional: true}), "a,b", "1,2"))
	live.Want(t, db.Rows("SELECT * FROM old"), "1,2")
}

func TestUpsertKeepsIdsAndRefusesNullKeys(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, k int UNIQUE, v int)", "INSERT INTO t VALUES (7, 1, 0)")
	sink := mysqlsink.Upsert(db.DB, "t", []string{"k"}, nil)
	live.Must(t, write(t, sink, "k,v", "1,5;1,6"))
	live.WantError(t, write(t, sink, "k,v", "2,0;NULL,1"), "row 2, column k: NULL in a key")
	live.Want(t, db.Rows("SELECT * FROM t"), "7,1,6")
}

func TestUpdateReportsRowsThatMatchNothing(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (k decimal(30,0) PRIMARY KEY, v int)", "INSERT INTO t VALUES (1, 1), (100000000000000000001, 2)")
	var unmatched []transfer.Row
	sink := mysqlsink.Update(db.DB, "t", []string{"k"}, &mysqlsink.Options{OnUnmatched: func(_ transfer.Origin, row transfer.Row) { unmatched = append(unmatched, row) }})
	stats, err := transfer.Copy(t.Context(), sink, source("k,v", "1,1;100000000000000000001,3;100000000000000000002,4"), nil)
	if err != nil || stats.Written != 2 || stats.Skipped != 1 {
		t.Error(stats, err)
	}
	live.Want(t, unmatched, "100000000000000000002,4")
	live.Want(t, db.Rows("SELECT * FROM t"), "1,1;100000000000000000001,3")
}

func TestStatementsStayWithinTheServersLimits(t *testing.T) {
	bothWays(t, func(t *testing.T, bulk bool) {
		var names []string
		for i := range 70 {
			names = append(names, fmt.Sprint("c", i))
		}
		db := live.NewMySQL(t, "CREATE TABLE wide ("+strings.Join(names, " int, ")+" int)", "CREATE TABLE big (v longtext)")
		opts := &mysqlsink.Options{Bulk: bulk}
		live.Must(t, write(t, mysqlsink.Append(db.DB, "wide", opts), strings.Join(names, ","), strings.Repeat(strings.Repeat("1,", 69)+"2;", 1000)))
		live.Want(t, db.Rows("SELECT COUNT(*), SUM(c69) FROM wide"), "1000,2000")

		// A connection keeps the limit that it started with, so other tests are barely touched.
		limit := db.Rows("SELECT @@GLOBAL.max_allowed_packet")[0][0].Text()
		db.Do("SET GLOBAL max_allowed_packet = 4194304")
		small := db.With(func(*mysql.Config) {})
		err := small.PingContext(t.Context())
		db.Do("SET GLOBAL max_allowed_packet = " + limit)
		live.Must(t, err)
		live.Must(t, write(t, mysqlsink.Append(small.DB, "big", opts), "v", strings.Repeat(strings.Repeat("x", 100000)+";", 100)))
		live.WantError(t, write(t, mysqlsink.Append(small.DB, "big", opts), "v", strings.Repeat("x", 5<<20)), "row 1", "max_allowed_packet")
		live.Want(t, db.Rows("SELECT COUNT(*), MIN(LENGTH(v)) FROM big"), "100,100000")
	})
}

func TestADeadlockIsReplayedAndRejectsAreReportedOnce(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (id int PRIMARY KEY, v int, CHECK (v > 0))", "INSERT INTO t VALUES (1, 1), (2, 1)", "CREATE TABLE ballast (n int)")
	rival, err := db.BeginTx(t.Context(), nil)
	live.Must(t, err)
	// The server undoes the lighter transaction, which must be the sink's.
	_, err = rival.ExecContext(t.Context(), "INSERT INTO ballast VALUES (0)"+strings.Repeat(", (0)", 500))
	live.Must(t, err)
	_, err = rival.ExecContext(t.Context(), "UPDATE t SET v = 7 WHERE id = 2")
	live.Must(t, err)
	var crossing errgroup.Group
	rejects := 0
	opts := &transfer.Options{MaxRejects: 1, OnReject: func(*transfer.RowError) error {
		rejects++ // by now the sink holds row 1, and is about to want row 2
		crossing.Go(func() error {
			_, err := rival.ExecContext(t.Context(), "UPDATE t SET v = 7 WHERE id = 1")
			return errors.Join(err, rival.Commit())
		})
		return nil
	}}
	stats, err := transfer.Copy(t.Context(), mysqlsink.Upsert(db.DB, "t", []string{"id"}, nil), source("id,v", "1,5;3,-1;2,5"), opts)
	if err := errors.Join(err, crossing.Wait()); err != nil || rejects != 1 || stats.Written != 2 {
		t.Error(stats, rejects, err)
	}
	live.Want(t, db.Rows("SELECT * FROM t"), "1,5;2,5")
}

func TestCopiesOfOneJobDoNotDoubleItsRows(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (dt int, KEY (dt))")
	var jobs errgroup.Group
	for i := range 8 {
		jobs.Go(func() error {
			return write(t, mysqlsink.Replace(db.DB, "t", mysqlsink.Where("dt = ?", i%2), nil), "dt", strings.Repeat(fmt.Sprint(i%2, ";"), 1500))
		})
	}
	live.Must(t, jobs.Wait())
	live.Want(t, db.Rows("SELECT dt, COUNT(*) FROM t GROUP BY dt ORDER BY dt"), "0,1500;1,1500")
}

func TestACancelledReplaceHoldsUpNoOther(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (day INT PRIMARY KEY, v TEXT)", "INSERT INTO t VALUES (1, 'old'), (3, 'old')")
	blocker, err := db.BeginTx(t.Context(), nil)
	live.Must(t, err)
	defer func() { live.Must(t, blocker.Rollback()) }()
	_, err = blocker.Exec("UPDATE t SET v = 'held' WHERE day = 1")
	live.Must(t, err)
	replace := func(ctx context.Context, day string, limit time.Duration) error {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		_, err := transfer.Copy(ctx, mysqlsink.Replace(db.DB, "t", mysqlsink.Where("day = ?", transfer.String(day)), nil), source("day,v", day+",new"), nil)
		return err
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var stuck errgroup.Group
	stuck.Go(func() error { return replace(ctx, "1", time.Minute) })
	for deleting := "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'DELETE%'"; len(db.Rows(deleting)) == 0; {
		time.Sleep(10 * time.Millisecond)
	}
	live.WantError(t, replace(t.Context(), "3", 3*time.Second), "waiting for any other job", "deadline exceeded")
	cancel()
	live.WantError(t, stuck.Wait(), "canceled")
	live.Must(t, replace(t.Context(), "3", 20*time.Second)) // the server would keep the DELETE waiting for 50
	live.Want(t, db.Rows("SELECT v FROM t ORDER BY day"), "old;new")
}

func TestThePoolGetsItsSessionBackUnchanged(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (v varchar(5) UNIQUE)")
	db.SetMaxOpenConns(1)
	db.Do("SET sql_mode = 'ANSI_QUOTES', sql_notes = 0", "SET NAMES latin1")
	const state = "SELECT CONNECTION_ID(), @@sql_mode, @@sql_notes, @@collation_connection, @@character_set_client, @@character_set_results"
	before := live.Text(db.Rows(state))
	sink := mysqlsink.Replace(db.DB, "t", mysqlsink.All(), nil)
	live.Must(t, write(t, sink, "v", "😀"))
	live.WantError(t, write(t, sink, "v", "a;a"), "Duplicate")
	live.Want(t, db.Rows(state), before)
	live.Want(t, db.Rows("SELECT HEX(v), RELEASE_ALL_LOCKS() FROM t"), "F09F9880,0")
}

func TestDimensionsGiveOneIdToEachKey(t *testing.T) {
	for _, id := range []string{"AUTO_INCREMENT", ""} {
		db := live.NewMySQL(t, "CREATE TABLE d (id int PRIMARY KEY "+id+", a varchar(5), b date, note text NOT NULL, UNIQUE (b, a))",
			"INSERT INTO d VALUES (40, 'k0', '2014-12-11', 'old')", "CREATE TABLE facts (id int)")
		table := mysqlsink.DimensionTable{Table: "d", ID: "id", Key: []string{"a", "b"}, Extra: []string{"note"}}
		var jobs errgroup.Group
		for range 6 {
			pool := db.With(func(*mysql.Config) {})
			pool.SetMaxOpenConns(1)
			dimension, err := mysqlsink.OpenDimension(t.Context(), pool.DB, table)
			live.Must(t, err)
			keys := transfer.Map(source("id", "k0;k1;k2;k3;k4;k5;k6;k7;k1;too long"), nil, func(ctx context.Context, dst, src *transfer.Record) error {
				id, err := dimension.ID(ctx, src.Get("id"), transfer.String("20141211"), transfer.String("new"))
				dst.Set("id", transfer.Int(id))
				return err
			})
			jobs.Go(func() error {
				_, err := transfer.Copy(t.Context(), mysqlsink.Append(pool.DB, "facts", nil), keys, &transfer.Options{MaxRejects: 1, BatchRows: 2})
				return err
			})
		}
		live.Must(t, jobs.Wait())
		live.Want(t, db.Rows("SELECT a, COUNT(*) FROM facts LEFT JOIN d USING (id) GROUP BY a ORDER BY a"), "k0,6;k1,12;k2,6;k3,6;k4,6;k5,6;k6,6;k7,6")
		live.Want(t, db.Rows("SELECT id, note FROM d WHERE a = 'k0'"), "40,old")
		table.Key = table.Key[:1]
		_, err := mysqlsink.OpenDimension(t.Context(), db.DB, table)
		live.WantError(t, err, "not a unique index")
	}
}
