//go:build integration

package mysqlsink_test

import (
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

func TestUpsertKeepsIdsAndRefusesNullKeys(t *testing.T) {
	db := live.NewMySQL(t,
		"CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, k int UNIQUE, v int)",
		"INSERT INTO t VALUES (7, 1, 0)")
	sink := mysqlsink.Upsert(db.DB, "t", []string{"k"}, nil)

	live.Must(t, write(t, sink, "k,v", "1,5;1,6"))
	live.WantError(t, write(t, sink, "k,v", "2,0;NULL,1"), "row 2, column k: NULL in a key")
	live.Want(t, db.Rows("SELECT * FROM t"), "7,1,6")
}

func TestUpdateReportsRowsThatMatchNothing(t *testing.T) {
	db := live.NewMySQL(t,
		"CREATE TABLE t (k decimal(30,0) PRIMARY KEY, v int)",
		"INSERT INTO t VALUES (1, 1), (100000000000000000001, 2)")
	var unmatched []transfer.Row
	sink := mysqlsink.Update(db.DB, "t", []string{"k"}, &mysqlsink.Options{
		OnUnmatched: func(_ transfer.Origin, row transfer.Row) { unmatched = append(unmatched, row) },
	})

	// As doubles, the last two keys would be equal.
	rows := source("k,v", "1,1;100000000000000000001,3;100000000000000000002,4")
	stats, err := transfer.Copy(t.Context(), sink, rows, nil)
	if err != nil || stats.Written != 2 || stats.Skipped != 1 {
		t.Error(stats, err)
	}
	live.Want(t, unmatched, "100000000000000000002,4")
	live.Want(t, db.Rows("SELECT * FROM t"), "1,1;100000000000000000001,3")
}

func TestKeysThatTheCollationMergesAreCounted(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (k varchar(5) PRIMARY KEY, v int)", "INSERT INTO t VALUES ('x', 0)")
	stats, _ := writeWithRejects(t, mysqlsink.Upsert(db.DB, "t", []string{"k"}, nil), "v,k", "1,a;2,A;3,A;4,X;5,b")
	if stats.Written != 5 || stats.Adjusted != 2 {
		t.Error(stats)
	}
	stats, _ = writeWithRejects(t, mysqlsink.Update(db.DB, "t", []string{"k"}, nil), "k,v", "a,6;b,5;X,7;c,8")
	if stats.Written != 3 || stats.Adjusted != 1 || stats.Skipped != 1 {
		t.Error(stats)
	}
	live.Want(t, db.Rows("SELECT * FROM t ORDER BY k"), "A,6;b,5;X,7")
}

func TestARowThatIsDeletedDuringAnUpdateMatchesNothing(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (k int PRIMARY KEY, v int)", "INSERT INTO t VALUES (5, 0), (9, 0)")
	sink := mysqlsink.Update(db.DB, "t", []string{"k"}, &mysqlsink.Options{
		OnUnmatched: func(origin transfer.Origin, _ transfer.Row) {
			if origin.Line == 1 {
				db.Do("DELETE FROM t WHERE k = 9")
			}
		},
	})

	// Under a reject limit the first row goes alone, so it is reported before the second is sent.
	stats, _ := writeWithRejects(t, sink, "k,v", "1,1;9,1")
	if stats.Written != 0 || stats.Skipped != 2 {
		t.Error(stats)
	}
}
