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

	"golang.org/x/sync/errgroup"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

func TestReplaceChangesOnlyItsSlice(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (dt char(1), n int UNIQUE)", "INSERT INTO t VALUES ('a', 1), ('b', 2)")
	day := mysqlsink.Where("dt = ? -- the day", "b")
	replaceDay := mysqlsink.Replace(db.DB, "t", day, nil)
	live.Must(t, write(t, replaceDay, "n,dt", "3,b"))

	// A run that fails deletes nothing.
	live.WantError(t, write(t, replaceDay, "dt,n", "b,4;c,5"), "1 of the 2 new rows lie outside")
	truncating := mysqlsink.Replace(db.DB, "t", mysqlsink.Delete("truncate TABLE `t`;"), nil)
	live.WantError(t, write(t, truncating, "dt,n", "b,4;b,4"), "row 2", "Duplicate")

	// Nor does one that has no rows, or only rejected ones.
	for _, rows := range []string{"", "b,1", "b,x"} {
		_, err := transfer.Copy(t.Context(), replaceDay, source("dt,n", rows), &transfer.Options{MaxRejects: 9})
		if !errors.Is(err, transfer.ErrEmpty) {
			t.Errorf("%q: %v", rows, err)
		}
	}
	live.Want(t, db.Rows("SELECT * FROM t ORDER BY n"), "a,1;b,3")

	emptying := mysqlsink.Replace(db.DB, "t", day, &mysqlsink.Options{AllowEmpty: true})
	live.Must(t, write(t, emptying, "dt,n", ""))
	if emptying.Deleted() != 1 {
		t.Errorf("%d rows count as deleted", emptying.Deleted())
	}
	live.Want(t, db.Rows("SELECT * FROM t"), "a,1")
}

func TestNewRowsOutsideADeleteAreLogged(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (dt char(1), n int UNIQUE)", "INSERT INTO t VALUES ('a', 1)")
	var log strings.Builder
	opts := &mysqlsink.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}
	sink := mysqlsink.Replace(db.DB, "t", mysqlsink.Delete("delete from t where dt = 'a'"), opts)

	live.Must(t, write(t, sink, "dt,n", "a,2;b,3"))
	live.WantError(t, errors.New(log.String()), "does not cover all new rows", "rows=1")
}

func TestCopiesOfOneJobDoNotDoubleItsRows(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (dt int, KEY (dt))")
	var jobs errgroup.Group
	for i := range 8 {
		day := i % 2
		sink := mysqlsink.Replace(db.DB, "t", mysqlsink.Where("dt = ?", day), nil)
		rows := strings.Repeat(fmt.Sprint(day, ";"), 1500)
		jobs.Go(func() error { return write(t, sink, "dt", rows) })
	}

	live.Must(t, jobs.Wait())
	live.Want(t, db.Rows("SELECT dt, COUNT(*) FROM t GROUP BY dt ORDER BY dt"), "0,1500;1,1500")
}

// waitForDelete returns once a DELETE is running in the database.
func waitForDelete(db *live.MySQL) {
	const query = "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'DELETE%'"
	for len(db.Rows(query)) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
}

func TestACancelledReplaceHoldsUpNoOther(t *testing.T) {
	db := live.NewMySQL(t,
		"CREATE TABLE t (day INT PRIMARY KEY, v TEXT)",
		"INSERT INTO t VALUES (1, 'old'), (3, 'old')")
	replace := func(ctx context.Context, day string, limit time.Duration) error {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		sink := mysqlsink.Replace(db.DB, "t", mysqlsink.Where("day = ?", transfer.String(day)), nil)
		_, err := transfer.Copy(ctx, sink, source("day,v", day+",new"), nil)
		return err
	}

	// Another transaction holds the row of day 1.
	blocker, err := db.BeginTx(t.Context(), nil)
	live.Must(t, err)
	defer func() { live.Must(t, blocker.Rollback()) }()
	_, err = blocker.Exec("UPDATE t SET v = 'held' WHERE day = 1")
	live.Must(t, err)

	// The replace of day 1 waits for that row, and the replace of day 3 for its turn.
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var stuck errgroup.Group
	stuck.Go(func() error { return replace(ctx, "1", time.Minute) })
	waitForDelete(db)
	live.WantError(t, replace(t.Context(), "3", 3*time.Second), "waiting for any other job", "deadline exceeded")

	cancel()
	live.WantError(t, stuck.Wait(), "canceled")
	// Left alone, the server would keep the cancelled DELETE waiting for 50 seconds.
	live.Must(t, replace(t.Context(), "3", 20*time.Second))
	live.Want(t, db.Rows("SELECT v FROM t ORDER BY day"), "old;new")
}
