package mysqlsink

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hivebridge/hivebridge/transfer"
)

// A transaction is one attempt to write the spool.
type transaction struct {
	*Sink
	writer
	settled map[int64]bool // rows that were reported as rejected or unmatched, in this attempt or an earlier one
	written int64
	removed int64
}

func (s *Sink) commit(ctx context.Context) error {
	if s.spool.size == 0 && s.mode != replacing {
		return ctx.Err()
	}
	settled := map[int64]bool{}
	return retry(ctx, s.opts.Logger, func() error {
		turn := newTurn(s.plan)
		defer turn.evict(ctx, s.db)
		return borrow(ctx, s.db, func(conn session) error {
			t := &transaction{Sink: s, writer: writer{conn: conn, to: s.plan}, settled: settled}
			defer t.closeStatements()
			if s.mode == replacing {
				if err := turn.take(ctx, conn, s.opts.Logger.With("table", s.table)); err != nil {
					return err
				}
				defer turn.end(ctx, conn)
			}
			err := t.run(ctx)
			if err == nil {
				s.deleted = t.removed
			}
			if err != nil && !s.plan.transactional {
				s.ledger.Kept(t.written)
				return final{fmt.Errorf("%w (%s keeps the rows written so far)", err, s.plan.engine)}
			}
			return err
		})
	})
}

func (t *transaction) run(ctx context.Context) error {
	mustWrite := t.mode == replacing && !t.opts.AllowEmpty
	errEmpty := fmt.Errorf("%w, so nothing was deleted: the AllowEmpty option (--allow-empty) deletes all the same", transfer.ErrEmpty)
	if mustWrite && t.spool.size == 0 {
		return errEmpty
	}
	if err := t.conn.exec(ctx, "START TRANSACTION"); err != nil {
		return err
	}
	if t.mode == replacing {
		var err error
		if t.removed, err = t.exec(ctx, t.plan.remove, t.slice.args); err != nil {
			return fmt.Errorf("%.200s: %w", t.plan.remove, err)
		}
	}
	err := t.spool.replay(func(records []record) error {
		if len(t.settled) > 0 {
			records = slices.DeleteFunc(records, func(r record) bool { return t.settled[r.ordinal] })
		}
		return t.write(ctx, records)
	})
	if err != nil {
		return err
	}
	if mustWrite && t.written == 0 {
		return errEmpty
	}
	if err := t.checkSlice(ctx); err != nil {
		return err
	}
	return t.conn.commit(ctx)
}

// write sends records under one savepoint. If the server objects, it halves them to find the ones at fault.
func (t *transaction) write(ctx context.Context, records []record) error {
	if len(records) == 0 {
		return nil
	}
	if err := t.conn.exec(ctx, "SAVEPOINT hivebridge"); err != nil {
		return err
	}
	unmatched, err := t.send(ctx, records)
	if err == nil {
		t.written += int64(len(records) - len(unmatched))
		for _, r := range unmatched {
			t.settled[r.ordinal] = true
			if t.ledger.Skip(1); t.opts.OnUnmatched != nil {
				t.opts.OnUnmatched(r.origin, slices.Clone(r.row))
			}
		}
		return nil
	}
	if !aboutRow(err) || !t.plan.transactional {
		return err
	}
	if err := t.conn.exec(ctx, "ROLLBACK TO SAVEPOINT hivebridge"); err != nil {
		return err
	}
	if half := len(records) / 2; half > 0 {
		if err := t.write(ctx, records[:half]); err != nil {
			return err
		}
		return t.write(ctx, records[half:])
	}
	r := records[0]
	t.settled[r.ordinal] = true
	if err := t.ledger.Reject(&transfer.RowError{Origin: r.origin, Column: t.plan.blamed(err, r.row), Row: r.row, Err: err}); err != nil {
		return final{err}
	}
	return nil
}

func (t *transaction) send(ctx context.Context, records []record) (unmatched []record, err error) {
	switch {
	case t.mode == updating:
		return t.update(ctx, records)
	case t.plan.bulk:
		return nil, t.load(ctx, records)
	}
	for statement := range slices.Chunk(records, t.plan.statementRows) {
		if err := t.insert(ctx, statement, t.mode == upserting); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (t *transaction) checkSlice(ctx context.Context) error {
	if t.plan.count == "" {
		return nil
	}
	var inside int64
	if err := t.conn.QueryRowContext(ctx, t.plan.count, t.slice.args...).Scan(&inside); err != nil {
		return err
	}
	if inside < t.written && t.slice.predicate == "" {
		t.opts.Logger.WarnContext(ctx, "the DELETE does not cover all new rows, so a rerun will add them again", "rows", t.written-inside)
	} else if inside < t.written {
		return fmt.Errorf("%d of the %d new rows lie outside %q, so a rerun would double them", t.written-inside, t.written, t.slice.predicate)
	}
	return nil
}

// commit outlasts its context for a while, since cutting a COMMIT short would leave its outcome unknown.
func (s session) commit(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	patient, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() {
		select {
		case <-time.After(cleanupTimeout):
			giveUp()
		case <-patient.Done():
		}
	})()
	err := s.exec(patient, "COMMIT")
	if err == nil || errors.Is(err, driver.ErrBadConn) || code(err) == deadlock { // never sent, or surely undone
		return err
	}
	return final{fmt.Errorf("%w: %w", ErrOutcomeUnknown, cmp.Or(ctx.Err(), err))}
}
