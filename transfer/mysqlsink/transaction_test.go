//go:build integration

package mysqlsink_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func ordersAndItems(t *testing.T) (*live.MySQL, []transfer.Branch) {
	db := live.NewMySQL(t, "CREATE TABLE orders (id int PRIMARY KEY)",
		"CREATE TABLE items (id int, n int, CHECK (n > 0), FOREIGN KEY (id) REFERENCES orders (id) ON DELETE CASCADE)",
		"INSERT INTO orders VALUES (7)", "INSERT INTO items VALUES (7, 7)")
	db.SetMaxOpenConns(1)
	return db, []transfer.Branch{
		{Sink: mysqlsink.Replace(db.DB, "orders", mysqlsink.All(), nil), Columns: transfer.Strings("id")},
		{Sink: mysqlsink.Replace(db.DB, "items", mysqlsink.All(), nil)},
	}
}

const bothTables = "SELECT id, n FROM orders LEFT JOIN items USING (id) ORDER BY id"

func TestSinksOnOnePoolShareATransaction(t *testing.T) {
	db, branches := ordersAndItems(t)
	_, err := transfer.CopyAll(t.Context(), source("id,n", "1,1;2,-1"), nil, branches...)
	live.WantError(t, err, "branch 2: writing to items", "row 2")
	live.Want(t, db.Rows(bothTables), "7,7")

	opts := &transfer.Options{MaxRejects: 1}
	stats, err := transfer.CopyAll(t.Context(), source("id,n", "1,1;2,-1"), opts, branches...)
	if err != nil || stats[0].Written != 2 || stats[1].Written != 1 || stats[1].Rejected != 1 {
		t.Error(stats, err)
	}
	live.Want(t, db.Rows(bothTables), "1,1;2,NULL")
}

// staging is a sink that only runs a function in its Stage.
type staging struct {
	transfertest.Sink
	stage func() error
}

func (s *staging) Stage(context.Context) error { return s.stage() }

func TestAStagedTransactionWaitsForTheOtherBranches(t *testing.T) {
	db, branches := ordersAndItems(t)
	broken := errors.New("the last branch broke")
	last := transfer.Branch{Sink: &staging{stage: func() error { return broken }}}

	_, err := transfer.CopyAll(t.Context(), source("id,n", "1,1"), nil, append(branches, last)...)
	if !errors.Is(err, broken) {
		t.Error(err)
	}
	live.Want(t, db.Rows(bothTables), "7,7")
}

func TestATransactionThatIsLostAfterItsStageIsWrittenAgain(t *testing.T) {
	db, branches := ordersAndItems(t)
	id := db.Rows("SELECT CONNECTION_ID()")[0][0].Text()
	admin := withOptions(t, db, "autocommit=1")
	last := transfer.Branch{Sink: &staging{stage: func() error {
		_, err := admin.ExecContext(t.Context(), "KILL "+id)
		return err
	}}}

	_, err := transfer.CopyAll(t.Context(), source("id,n", "1,1"), nil, append(branches, last)...)
	live.Must(t, err)
	live.Want(t, db.Rows(bothTables), "1,1")
}

func TestRowsAreCheckedAgainstATableThatIsAlteredDuringTheRead(t *testing.T) {
	for _, c := range []struct{ before, after, value, want string }{
		{"decimal(9,4)", "decimal(9,2)", "1.2345", ""},
		{"decimal(9,4)", "int", "1.5", ""},
		{"datetime(3)", "datetime", "2020-12-31 23:59:59.7", ""},
		{"varchar(3)", "varchar(9)", "abc", "abc"},
	} {
		db := live.NewMySQL(t, "CREATE TABLE t (v "+c.before+")")
		alter := func(stats transfer.Stats) {
			if stats.Progress.Phase == transfer.PhaseReading {
				db.Do("ALTER TABLE t MODIFY v " + c.after)
			}
		}
		_, err := transfer.Copy(t.Context(), mysqlsink.Append(db.DB, "t", nil), source("v", c.value),
			&transfer.Options{OnProgress: alter})
		if c.want == "" {
			live.WantError(t, err, "row 1, column v", "rounded")
		}
		live.Want(t, db.Rows("SELECT * FROM t"), c.want)
	}
}

func TestARateLimitPacesTheServerAndShowsProgress(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (n int)")
	var steps []string
	opts := &transfer.Options{RowsPerSecond: 1000, OnProgress: func(stats transfer.Stats) {
		steps = append(steps, fmt.Sprint(stats.Progress))
	}}
	text := numbered(250, func(i int) string { return fmt.Sprint(i) })

	_, err := transfer.Copy(t.Context(), mysqlsink.Append(db.DB, "t", nil), source("n", text), opts)
	want := []string{
		"{reading 250 0}", "{writing 100 250}", "{writing 200 250}", "{writing 250 250}", "{committing 0 250}",
	}
	if err != nil || !slices.Equal(steps, want) {
		t.Error(steps, err)
	}
}

func TestADeadlockIsReplayedAndRejectsAreReportedOnce(t *testing.T) {
	db := live.NewMySQL(t,
		"CREATE TABLE t (id int PRIMARY KEY, v int, CHECK (v > 0))",
		"INSERT INTO t VALUES (1, 1), (2, 1)",
		"CREATE TABLE ballast (n int)")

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

	sink := mysqlsink.Upsert(db.DB, "t", []string{"id"}, nil)
	stats, err := transfer.Copy(t.Context(), sink, source("id,v", "1,5;3,-1;2,5"), opts)
	err = errors.Join(err, crossing.Wait())
	if err != nil || rejects != 1 || stats.Written != 2 {
		t.Error(stats, rejects, err)
	}
	live.Want(t, db.Rows("SELECT * FROM t"), "1,5;2,5")
}

func TestAMyISAMBranchDoesNotWaitForAStagedOne(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE old (n int) ENGINE=MyISAM", "CREATE TABLE t (n int)")
	db.SetMaxOpenConns(1)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()

	stats, err := transfer.CopyAll(ctx, source("n", "1"), nil,
		transfer.Branch{Sink: mysqlsink.Append(db.DB, "old", &mysqlsink.Options{AllowNonTransactional: true})},
		transfer.Branch{Sink: mysqlsink.Append(db.DB, "t", nil)})
	if err != nil || stats[0].Written != 1 || stats[1].Written != 1 {
		t.Error(stats, err)
	}
	live.Want(t, db.Rows("SELECT * FROM old, t"), "1,1")
}

func TestBranchesThatReplaceInOneTableThroughTwoPoolsFailAtOnce(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (n int)", "INSERT INTO t VALUES (7)")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()

	_, err := transfer.CopyAll(ctx, source("n", "1"), nil,
		transfer.Branch{Sink: mysqlsink.Replace(db.DB, "t", mysqlsink.All(), nil)},
		transfer.Branch{Sink: mysqlsink.Replace(db.With(nil).DB, "t", mysqlsink.All(), nil)})
	live.WantError(t, err, "the same *sql.DB")
	live.Want(t, db.Rows("SELECT n FROM t"), "7")
}
