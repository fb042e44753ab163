package mysqlsink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/hivebridge/hivebridge/internal/mysqlconn"
	"github.com/hivebridge/hivebridge/internal/pace"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/cascade"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/fault"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/overlap"
)

// A load is one attempt to write one run's spool.
// It reads the spool in blocks, and sends each block in pieces. A piece is the rows under one savepoint.
type load struct {
	*run
	session *mysqlconn.Session
	current *plan // for the table as this attempt found it
	pacer   *pace.Pacer
	report  func(transfer.Progress)
	window  window
	args    []any // of the last INSERT, kept for its memory

	deleteGuard cascade.DeleteGuard
	updateGuard cascade.UpdateGuard

	early      *overlap.Writer // nil unless the source is still being read
	buffers    [2]block        // one is sent while the other is read
	blocksDone int
	blockStart int64 // what done was when the next block began

	bulk       bulkFormat
	bulkEndsAt int   // the first block that is not sent by LOAD DATA
	screening  bool  // duplicate keys are expected, and are looked for before each insert
	rowsBefore int64 // in a table that cannot roll back, before the first insert

	nonTransactional bool // what is sent to the table cannot be undone
	undoIsPartial    bool // a rollback has left changes behind
	sentChange       bool // a statement that changes the table has been sent

	total     int64 // rows to send, once the read has ended
	done      int64 // of those, the ones written or left out
	written   int64
	deleted   int64
	respelled int64 // keys that matched a row only by their collation
}

func newLoad(ctx context.Context, r *run, session *mysqlconn.Session) (*load, error) {
	current, err := r.readPlan(ctx, session, r.columns)
	if err != nil {
		return nil, err
	}
	if r.plan == nil {
		err = r.checkReplace(ctx, session, current, r.logger) // Begin had no connection
	} else if r.plan.Database != current.Database {
		err = fmt.Errorf("the pool's connections are in different databases, %s and %s: name the table's own",
			r.plan.Database, current.Database)
	}
	if err != nil {
		return nil, err
	}

	return r.loadFor(session, current), nil
}

func (r *run) loadFor(session *mysqlconn.Session, current *plan) *load {
	l := &load{
		run:              r,
		session:          session,
		current:          current,
		report:           r.ledger.Report,
		pacer:            pace.New(r.rate, current.block.Rows),
		nonTransactional: !current.Transactional && !current.IsView(),
	}
	if current.bulk {
		l.bulk = newBulkFormat(current.Written)
		l.bulkEndsAt = cmp.Or(r.bulkFailedAt, math.MaxInt)
	}
	return l
}

// guardsChildren reports whether we must keep the actions of foreign keys from changing child rows.
func (l *load) guardsChildren() bool { return !l.opts.AllowCascade && !l.opts.NoForeignKeyChecks }

// readGuards learns which foreign keys the load could set off.
func (l *load) readGuards(ctx context.Context) (err error) {
	if !l.guardsChildren() {
		return nil
	}
	if l.mode == replacing {
		l.deleteGuard, err = cascade.NewDeleteGuard(ctx, l.session, l.current.deletion)
		return err
	}
	if assigned := l.changeableColumns(); assigned != nil {
		l.updateGuard, err = cascade.NewUpdateGuard(ctx, l.session, &l.current.Layout, assigned)
	}
	return err
}

func (l *load) deleteSlice(ctx context.Context) (err error) {
	if l.mode != replacing {
		return nil
	}
	if err := cascade.CheckForeignKeys(ctx, l.session, !l.opts.NoForeignKeyChecks); err != nil {
		return err
	}

	l.sentChange = true
	if l.guardsChildren() {
		l.deleted, err = l.deleteGuard.Run(ctx, l.logger)
	} else {
		l.deleted, err = l.current.deletion.Run(ctx, l.session)
	}
	return err
}

func (l *load) writeSpool(ctx context.Context) error {
	l.total = l.spool.Rows()
	if err := l.writeBlocks(ctx); err != nil {
		return err
	}
	l.buffers = [2]block{} // the next load of a shared transaction has its own

	if err := l.checkEmpty(l.written); err != nil {
		return err
	}
	if err := l.checkSliceCovers(ctx); err != nil {
		return err
	}
	return l.checkNotAltered(ctx)
}

// writeBlocks sends the blocks that the spool has so far. Another call goes on at the row where this one stopped.
func (l *load) writeBlocks(ctx context.Context) error {
	if !l.hasStartedWriting() {
		if err := l.startWriting(ctx); err != nil {
			return err
		}
	}
	return l.eachBlock(func(number int, records []record) error {
		err := l.writeBlock(ctx, records[l.done-l.blockStart:])
		if errors.Is(err, errBulkEnded) {
			l.bulkFailedAt = number
		}
		if err != nil {
			return err
		}

		l.blocksDone = number
		l.blockStart = l.done
		if l.early != nil {
			return l.early.Check()
		}
		return nil
	})
}

func (l *load) hasStartedWriting() bool { return l.window.max > 0 }

func (l *load) startWriting(ctx context.Context) error {
	if err := cascade.CheckForeignKeys(ctx, l.session, !l.opts.NoForeignKeyChecks); err != nil {
		return err
	}

	// Where bad rows are expected, a small start keeps the first of them from costing a whole block.
	l.window = window{size: l.pacer.Step, max: l.pacer.Step}
	if l.ledger.AllowsRejects() {
		l.window.size = min(l.window.size, l.current.statementRows)
	}
	if l.nonTransactional {
		return l.startNonTransactional(ctx)
	}
	return nil
}

// writeBlock sends the records in pieces, and rejects each that the server refuses on its own.
func (l *load) writeBlock(ctx context.Context, records []record) error {
	for len(records) > 0 {
		piece := records[:min(len(records), l.nextPieceSize())]
		if err := l.pacer.Wait(ctx, len(piece)); err != nil {
			return err
		}

		sent, refusal, err := l.tryPiece(ctx, piece)
		switch {
		case err != nil:
			return err
		case refusal == nil:
			l.window.accepted(len(piece))
		case l.early != nil:
			return errRefusedEarly
		case len(piece) == 1:
			l.window.refused(1)
			sent = outcome{leftOut: []leftOut{{record: piece[0], reason: refusal}}}
		case l.shouldStartScreening(refusal):
			l.screening = true
			continue
		default:
			l.window.refused(len(piece))
			continue
		}

		if err := l.finishPiece(ctx, piece, sent); err != nil {
			return err
		}
		records = records[len(piece):]
	}
	return nil
}

func (l *load) nextPieceSize() int {
	if l.mustProbe() {
		return 1
	}
	return l.window.next()
}

// tryPiece sends a piece under a savepoint. If the server objects to a row, it undoes the piece and returns that.
func (l *load) tryPiece(ctx context.Context, piece []record) (sent outcome, refusal, err error) {
	if l.nonTransactional {
		sent, failure := l.send(ctx, piece)
		return l.judgeWithoutUndo(piece, sent, failure)
	}
	if err := l.session.Do(ctx, "SAVEPOINT hivebridge"); err != nil {
		return outcome{}, nil, err
	}

	sent, failure := l.send(ctx, piece)
	if !fault.IsAboutRow(failure) && !errors.Is(failure, errWrongGuess) {
		return sent, nil, failure
	}
	if err := l.undoTo(ctx, "hivebridge"); err != nil {
		return outcome{}, nil, err
	}
	if l.nonTransactional { // undoTo has found that a view is on a table that cannot roll back
		return l.judgeWithoutUndo(piece, sent, failure)
	}
	return outcome{}, failure, nil
}

// finishPiece counts a piece that is done with, and reports the rows that were left out of it.
func (l *load) finishPiece(ctx context.Context, piece []record, sent outcome) error {
	mustProbe := l.mustProbe() // asked first, since the counts change the answer
	l.done += int64(len(piece))
	l.written += int64(len(piece) - len(sent.leftOut))
	l.respelled += sent.respelled

	for _, left := range sent.leftOut {
		if err := l.reportLeftOut(left); err != nil {
			return err
		}
	}
	if mustProbe && l.written > 0 {
		if err := l.probe(ctx); err != nil {
			return err
		}
	}
	return l.reportProgress(transfer.Progress{Phase: transfer.PhaseWriting, Done: l.done, Total: l.total})
}

// reportLeftOut also drops the row from the spool, so that another attempt does not report it again.
func (l *load) reportLeftOut(left leftOut) error {
	if err := l.spool.Drop(left.Record); err != nil {
		return err
	}
	row := l.current.Reported(left.Row)
	if left.reason != nil {
		column := l.current.Blamed(left.reason.Error(), row)
		return l.reject(&transfer.RowError{Origin: left.Origin, Column: column, Row: row, Err: left.reason})
	}

	l.ledger.Skip(1)
	if l.opts.OnUnmatched == nil {
		return nil
	}
	return l.tx.callOut(func() error {
		l.opts.OnUnmatched(left.Origin, row)
		return nil
	})
}

func (l *load) reportProgress(progress transfer.Progress) error {
	if l.early != nil {
		return nil // the run is still reporting its read
	}
	if l.tx.starvations > 0 {
		return nil // OnProgress may be what needs our connection, and the rows matter more
	}
	return l.tx.callOut(func() error {
		l.report(progress)
		return nil
	})
}

func (l *load) recordCommit(ctx context.Context) {
	l.sink.deleted = l.deleted
	l.ledger.Committed(l.written)
	if l.respelled > 0 {
		l.ledger.Adjust(l.respelled)
		l.logger.WarnContext(ctx, "some keys matched a row that spells them differently, by the column's collation",
			"table", l.table, "rows", l.respelled)
	}
}
