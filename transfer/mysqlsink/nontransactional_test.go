//go:build integration

package mysqlsink_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

func TestATriggerThatCannotBeUndoneRunsOnceForEachRow(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (id int PRIMARY KEY)", "CREATE TABLE audit (id int) ENGINE=MyISAM",
		"CREATE TRIGGER note AFTER INSERT ON t FOR EACH ROW INSERT INTO audit VALUES (NEW.id)")
	text := numbered(200, func(i int) string {
		if i%50 == 49 {
			return fmt.Sprint(i - 1) // a duplicate of the row before
		}
		return fmt.Sprint(i)
	})

	stats, _ := writeWithRejects(t, mysqlsink.Append(db.DB, "t", nil), "id", text)
	live.Want(t, db.Rows("SELECT COUNT(*), COUNT(DISTINCT id) FROM audit"), fmt.Sprint(stats.Written, ",", 196))
	live.WantError(t, write(t, mysqlsink.Append(db.DB, "t", nil), "id", "999;1"), "Duplicate", "cannot roll back")
}

func TestATableThatCannotRollBackCountsWhatItKeeps(t *testing.T) {
	db := live.NewMySQL(t,
		"CREATE TABLE t (id int PRIMARY KEY, n int) ENGINE=MyISAM",
		"CREATE VIEW on_myisam AS SELECT * FROM t",
		"CREATE TABLE safe (id int PRIMARY KEY, n int)",
		"CREATE VIEW on_innodb AS SELECT * FROM safe")
	opts := &mysqlsink.Options{AllowNonTransactional: true}
	text := numbered(1500, func(i int) string { return fmt.Sprint(i, ",0") }) + "1,0;9999,0"

	for table, want := range map[string]int64{"t": 1500, "on_myisam": 1500, "on_innodb": 0} {
		db.Do("DELETE FROM t")
		stats, err := transfer.Copy(t.Context(), mysqlsink.Append(db.DB, table, opts), source("id,n", text), nil)
		live.WantError(t, err, "Duplicate")
		live.Want(t, db.Rows("SELECT COUNT(*) FROM "+table), fmt.Sprint(want))
		if stats.Written != want {
			t.Errorf("%s: %v", table, stats)
		}
	}

	db.Do("DELETE FROM t")
	stats, rejected := writeWithRejects(t, mysqlsink.Append(db.DB, "t", opts), "id,n", text)
	if stats.Written != 1501 || len(rejected) != 1 {
		t.Error(stats, rejected)
	}
}

func TestRowsThatAreAllRejectedAfterTheReadDeleteNothing(t *testing.T) {
	db := live.NewMySQL(t,
		"CREATE TABLE words (n text)", "INSERT INTO words VALUES ('x')",
		"CREATE TABLE t (n int) ENGINE=MyISAM", "INSERT INTO t VALUES (1)")
	// The source holds the only connection, so the rows are fitted only in Commit.
	db.SetMaxOpenConns(1)
	words, err := ddlgen.ReadMySQL(t.Context(), db.DB, db.Database, "words")
	live.Must(t, err)
	rows, err := words.Rows(t.Context(), db.DB, nil)
	live.Must(t, err)

	sink := mysqlsink.Replace(db.DB, "t", mysqlsink.All(), &mysqlsink.Options{AllowNonTransactional: true})
	_, err = transfer.Copy(t.Context(), sink, rows, &transfer.Options{MaxRejects: 1})
	if !errors.Is(err, transfer.ErrEmpty) {
		t.Error(err)
	}
	live.Want(t, db.Rows("SELECT n FROM t"), "1")
}

// viewOnMyISAM has a view v whose table holds the row 1.
func viewOnMyISAM(t *testing.T) *live.MySQL {
	return live.NewMySQL(t,
		"CREATE TABLE t (n int PRIMARY KEY) ENGINE=MyISAM",
		"CREATE VIEW v AS SELECT * FROM t",
		"INSERT INTO t VALUES (1)")
}

func TestASlowRunCountsWhatAViewKeeps(t *testing.T) {
	db := viewOnMyISAM(t)
	sink := mysqlsink.Append(db.DB, "v", &mysqlsink.Options{AllowNonTransactional: true})

	// At this rate the rows go one at a time from the start.
	stats, err := transfer.Copy(t.Context(), sink, source("n", "2;3;1"), &transfer.Options{RowsPerSecond: 10})
	live.WantError(t, err, "Duplicate", "keeps the rows")
	if stats.Written != 2 {
		t.Error(stats)
	}
}

func TestAReplaceThroughAViewCanRejectItsFirstRow(t *testing.T) {
	db := viewOnMyISAM(t)
	db.Do("INSERT INTO t VALUES (2)")
	sink := mysqlsink.Replace(db.DB, "v", mysqlsink.Where("n > 1"), &mysqlsink.Options{AllowNonTransactional: true})

	stats, rejected := writeWithRejects(t, sink, "n", "1;5")
	if stats.Written != 1 || len(rejected) != 1 {
		t.Error(stats, rejected)
	}
	live.Want(t, db.Rows("SELECT n FROM t ORDER BY n"), "1;5")
}
