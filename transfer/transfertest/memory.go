package transfertest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hivebridge/hivebridge/transfer"
)

// Source yields rows from memory.
type Source struct {
	schema transfer.Schema
	rows   []transfer.Row
	next   int
	end    error // what follows the rows
	err    error
}

// NewSource returns a source of the given rows.
func NewSource(schema transfer.Schema, rows ...transfer.Row) *Source {
	return &Source{schema: schema, rows: rows, end: io.EOF}
}

// FailAfter makes the source yield only its first n rows, and then err. It returns s.
func (s *Source) FailAfter(n int, err error) *Source {
	s.rows, s.end = s.rows[:max(0, min(n, len(s.rows)))], err
	return s
}

// Schema implements transfer.Source.
func (s *Source) Schema() transfer.Schema { return s.schema }

// Read implements transfer.Source.
func (s *Source) Read(ctx context.Context, b *transfer.Batch) error {
	if s.err != nil {
		return s.err
	}
	s.err = b.Fill(ctx, func() error {
		if s.next == len(s.rows) {
			return io.EOF
		}
		row := s.rows[s.next]
		if s.next++; len(row) != len(s.schema) {
			return fmt.Errorf("transfertest: row %d has %d values for %d columns", s.next, len(row), len(s.schema))
		}
		b.Add(transfer.Origin{Line: int64(s.next)}, row)
		return nil
	})
	if s.err == io.EOF {
		s.err = s.end
	}
	return s.err
}

// Close implements transfer.Source.
func (s *Source) Close() error {
	if s.err == nil {
		s.err = errors.New("transfertest: the source is closed")
	}
	return nil
}

// Sink keeps rows in memory. The zero Sink is ready to use. Each commit replaces Schema and Rows.
type Sink struct {
	Schema transfer.Schema
	Rows   []transfer.Row

	// Check, if set, sees each row, and rejects it by returning an error.
	Check func(transfer.Row) error
	// WriteErr, if set, fails the run once more than FailAfter rows have come.
	WriteErr  error
	FailAfter int
	// CommitErr, if set, fails Commit.
	CommitErr error

	schema  transfer.Schema
	pending []transfer.Row
	ledger  *transfer.Ledger
}

// Begin implements transfer.Sink.
func (s *Sink) Begin(ctx context.Context, schema transfer.Schema, ledger *transfer.Ledger) error {
	s.schema, s.pending, s.ledger = schema, nil, ledger
	return ctx.Err()
}

// Write implements transfer.Sink.
func (s *Sink) Write(ctx context.Context, b *transfer.Batch) error {
	for i := range b.Len() {
		if s.WriteErr != nil && len(s.pending) >= s.FailAfter {
			return s.WriteErr
		}
		var cause error
		if s.Check != nil {
			cause = s.Check(b.Row(i))
		}
		if cause == nil {
			s.pending = append(s.pending, slices.Clone(b.Row(i)))
		} else if err := s.ledger.Reject(&transfer.RowError{Origin: b.Origin(i), Row: b.Row(i), Err: cause}); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Commit implements transfer.Sink.
func (s *Sink) Commit(ctx context.Context) error {
	if err := errors.Join(s.CommitErr, ctx.Err()); err != nil {
		return err
	}
	s.Schema, s.Rows, s.pending = s.schema, s.pending, nil
	return nil
}

// Abort implements transfer.Sink.
func (s *Sink) Abort(context.Context) error {
	s.pending = nil
	return nil
}

// Collect reads all of src, and closes it. A bad row is an error.
func Collect(ctx context.Context, src transfer.Source) ([]transfer.Row, error) {
	var sink Sink
	_, err := transfer.Copy(ctx, &sink, src, nil)
	return sink.Rows, err
}

// Row returns a row of string values.
func Row(values ...string) transfer.Row {
	row := make(transfer.Row, len(values))
	for i, s := range values {
		row[i] = transfer.String(s)
	}
	return row
}
