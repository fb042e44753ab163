package mysqlsink

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"

	"github.com/hivebridge/hivebridge/transfer"
)

var (
	// ErrOutcomeUnknown means that the connection failed during COMMIT. The table holds all of the rows or none.
	// Running a replace, upsert or update again is safe.
	ErrOutcomeUnknown = errors.New("the outcome of COMMIT is unknown")
	// ErrNoBulk is returned by Begin if [Options.Bulk] is set and cannot be honoured.
	ErrNoBulk = errors.New("bulk loading is not possible")
)

// Options tunes a sink. Nil is the safe choice.
type Options struct {
	// Columns names the table's column for each of the source's, by position. By default they match by name.
	Columns []string
	// Round rounds numbers and fractions of a second to fit their column, and counts them as adjusted.
	Round bool
	// AllowEmpty lets Replace delete its slice when there are no rows to write.
	AllowEmpty bool
	// AllowUnsafeKey lets Upsert and Update run with a key that may hold NULL, or match other rows than its own.
	AllowUnsafeKey bool
	// AllowNonTransactional accepts a view, or an engine such as MyISAM, where a failed run keeps some rows.
	AllowNonTransactional bool
	// Bulk has Append and Replace use LOAD DATA LOCAL, which is faster and needs local_infile on the server.
	Bulk bool
	// SpoolDir is the folder of the temporary file, which is about as large as the rows. The default is os.TempDir.
	SpoolDir string
	// OnUnmatched gets, before COMMIT, each row of an Update whose key is not in the table. Such rows count as skipped.
	OnUnmatched func(transfer.Origin, transfer.Row)
	// Logger hears of waits, retries, and a Delete that a rerun would not make good.
	Logger *slog.Logger
}

type mode int

const (
	appending mode = iota
	replacing
	upserting
	updating
)

// Sink writes to one table. It serves one run at a time.
type Sink struct {
	db    *sql.DB
	table string
	mode  mode
	slice Slice
	key   []string
	opts  Options

	plan    *plan
	spool   *spool
	ledger  *transfer.Ledger
	deleted int64
}

func newSink(s Sink, opts *Options) *Sink {
	s.opts = *cmp.Or(opts, &Options{})
	s.opts.Logger = cmp.Or(s.opts.Logger, slog.New(slog.DiscardHandler))
	return &s
}

// Append adds rows. The table is written as in SQL: "table" or "database.table", with or without backticks.
func Append(db *sql.DB, table string, opts *Options) *Sink {
	return newSink(Sink{db: db, table: table, mode: appending}, opts)
}

// Replace deletes a slice of the table and adds the rows. Replaces of one table take turns.
// With no rows it fails with transfer.ErrEmpty, unless [Options.AllowEmpty] is set.
func Replace(db *sql.DB, table string, slice Slice, opts *Options) *Sink {
	return newSink(Sink{db: db, table: table, mode: replacing, slice: slice}, opts)
}

// Upsert adds each row, or updates the row that has its key. Of rows with one key, by the collation, the last wins.
// The key must be a unique index, no other unique index may be able to hit another row, and NULL in it is a bad row.
func Upsert(db *sql.DB, table string, key []string, opts *Options) *Sink {
	return newSink(Sink{db: db, table: table, mode: upserting, key: key}, opts)
}

// Update changes the row that has each row's key, and skips the rows that match none.
// The key must include a unique index.
func Update(db *sql.DB, table string, key []string, opts *Options) *Sink {
	return newSink(Sink{db: db, table: table, mode: updating, key: key}, opts)
}

// Check does the checks of Begin and no more, so that a job can fail before its query has run for an hour.
func (s *Sink) Check(ctx context.Context, schema transfer.Schema) error {
	_, err := s.makePlan(ctx, schema)
	return err
}

// Begin implements transfer.Sink.
func (s *Sink) Begin(ctx context.Context, schema transfer.Schema, ledger *transfer.Ledger) (err error) {
	if s.spool != nil {
		return errors.New("mysqlsink: the sink is in use by another run")
	}
	if s.plan, err = s.makePlan(ctx, schema); err != nil {
		return err
	}
	s.ledger, s.deleted = ledger, 0
	s.spool, err = newSpool(s.opts.SpoolDir, s.plan)
	return err
}

var errNotBegun = errors.New("mysqlsink: Begin has not succeeded")

// Write implements transfer.Sink.
func (s *Sink) Write(ctx context.Context, b *transfer.Batch) error {
	if s.spool == nil {
		return errNotBegun
	}
	fitted := make(transfer.Row, len(s.plan.columns))
	for i := range b.Len() {
		rounded, bad := s.plan.fit(fitted, b.Row(i))
		if bad != nil {
			bad.Origin, bad.Row = b.Origin(i), b.Row(i)
			if err := s.ledger.Reject(bad); err != nil {
				return err
			}
			continue
		}
		if rounded > 0 {
			s.ledger.Adjust(rounded)
		}
		if err := s.spool.add(b.Origin(i), fitted); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Commit implements transfer.Sink.
func (s *Sink) Commit(ctx context.Context) error {
	if s.spool == nil {
		return errNotBegun
	}
	defer s.release()
	if err := s.spool.flush(); err != nil {
		return err
	}
	if err := s.commit(ctx); err != nil {
		return fmt.Errorf("writing to %s: %w", s.table, err)
	}
	return nil
}

// Deleted returns how many old rows the last run of a [Replace] deleted, if that run succeeded.
func (s *Sink) Deleted() int64 { return s.deleted }

// Abort implements transfer.Sink.
func (s *Sink) Abort(context.Context) error {
	s.release()
	return nil
}

func (s *Sink) release() {
	if s.spool != nil {
		_ = s.spool.file.Close() // its contents are of no more use
		s.spool = nil
	}
}
