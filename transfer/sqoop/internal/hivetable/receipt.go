package hivetable

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/grace"
	"github.com/hivebridge/hivebridge/internal/hivesession"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// ErrUnclear means that a table has neither the rows that it had before an append, nor those of the append too.
var ErrUnclear = errors.New("the table's rows do not tell whether the append took place")

// Receipt describes a load that is about to change a table. It is stored as JSON.
type Receipt struct {
	Table     string            `json:"table"`
	Partition hivesql.Partition `json:"partition,omitempty"`
	// Repeatable says that a second load of the rows does no harm, as in a merge.
	Repeatable bool `json:"repeatable"`
	// Rows is how many the load has. Unless it is repeatable, RowsBefore is how many the partition had.
	Rows       int64 `json:"rows"`
	RowsBefore int64 `json:"rows_before"`
	// EndsBy is when its statement is taken to have ended. Hive goes on with it after its client has been killed.
	EndsBy time.Time `json:"ends_by"`
}

// patience is how long a load's last statement may take, given how long Hive took to prepare for it.
func patience(preparation time.Duration) time.Duration { return 10*time.Second + 3*preparation }

// TookPlace waits for the end of the load, and reports whether its rows are known to be in the table.
// If not, they can be loaded again.
func (r Receipt) TookPlace(ctx context.Context, hive ddlgen.Hive, logger *slog.Logger) (bool, error) {
	if err := r.awaitLocks(ctx, hive, logger); err != nil {
		return false, err
	}
	if r.Repeatable {
		return false, r.awaitEnd(ctx, logger)
	}

	hasEnded := time.Now().After(r.EndsBy)
	rows, err := r.count(ctx, hive, logger)
	if err == nil && rows != r.RowsBefore+r.Rows && !hasEnded {
		if err := r.awaitEnd(ctx, logger); err != nil {
			return false, err
		}
		rows, err = r.count(ctx, hive, logger)
	}

	switch {
	case err != nil:
		return false, err
	case rows == r.RowsBefore+r.Rows:
		return true, nil
	case rows == r.RowsBefore:
		return false, nil
	}
	return false, errkind.Errorf(ErrUnclear,
		"%s had %d rows, was to gain %d, and now has %d", r.Table, r.RowsBefore, r.Rows, rows)
}

func (r Receipt) awaitEnd(ctx context.Context, logger *slog.Logger) error {
	wait := time.Until(r.EndsBy)
	if wait <= 0 {
		return nil
	}
	logger.WarnContext(ctx, fmt.Sprintf("waiting %v, in case Hive is still loading %s for the last run",
		wait.Round(time.Second), r.Table))
	return sleep(ctx, wait)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// awaitLocks waits for the statements that hold a lock on the table now, since one of them may be the load.
func (r Receipt) awaitLocks(ctx context.Context, hive ddlgen.Hive, logger *slog.Logger) error {
	held, err := r.locks(ctx, hive)
	if err != nil || len(held) == 0 {
		return ctx.Err() // a server that has no lock manager refuses to list locks
	}

	logger.WarnContext(ctx, "waiting for the statements that have locked "+r.Table)
	for {
		if err := sleep(ctx, time.Second); err != nil {
			return err
		}
		now, err := r.locks(ctx, hive)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(now, func(lock string) bool { return slices.Contains(held, lock) }) {
			return nil
		}
	}
}

// locks returns a name for each lock. Hive's transactions list a header and then a lock's id first.
// ZooKeeper lists the table and the mode, and only its exclusive locks belong to writers.
func (r Receipt) locks(ctx context.Context, hive ddlgen.Hive) (names []string, err error) {
	table, err := hivesql.QuoteTable(r.Table)
	if err != nil {
		return nil, err
	}
	rows, err := hive.QueryAll(ctx, "SHOW LOCKS "+table)
	for _, row := range rows {
		isHeader := row[0].Text() == "Lock ID"
		isReader := len(row) == 2 && row[1].Text() == "SHARED"
		if !isHeader && !isReader {
			names = append(names, row[0].Text())
		}
	}
	return names, err
}

// count returns how many rows the partition has. A table that is gone has none.
func (r Receipt) count(ctx context.Context, hive ddlgen.Hive, logger *slog.Logger) (int64, error) {
	exists, err := ddlgen.Exists(ctx, hive, r.Table)
	if !exists {
		return 0, err
	}
	table, err := hivesql.QuoteTable(r.Table)
	if err != nil {
		return 0, err
	}
	conditions := []string{"TRUE"}
	for _, name := range slices.Sorted(maps.Keys(r.Partition)) {
		conditions = append(conditions, sqlscan.Backtick(name)+" = "+hivesql.Quote(r.Partition[name]))
	}

	session := hivesession.New(hive, logger)
	defer func() {
		ctx, cancel := grace.Cleanup(ctx)
		defer cancel()
		session.Restore(ctx)
	}()
	if err := session.ReadExactly(ctx); err != nil {
		return 0, err
	}
	return session.Count(ctx, table+" WHERE "+strings.Join(conditions, " AND "))
}
