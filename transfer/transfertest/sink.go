package transfertest

import (
	"context"
	"slices"

	"github.com/hivebridge/hivebridge/transfer"
)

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

	cycle *transfer.Lifecycle
}

// Collect reads all of src, and closes it. A bad row is an error.
func Collect(ctx context.Context, src transfer.Source) ([]transfer.Row, error) {
	var sink Sink
	_, err := transfer.Copy(ctx, &sink, src, nil)
	return sink.Rows, err
}

func (s *Sink) lifecycle() *transfer.Lifecycle {
	if s.cycle == nil {
		s.cycle = transfer.NewSink(s.begin)
	}
	return s.cycle
}

// Begin implements transfer.Sink.
func (s *Sink) Begin(ctx context.Context, schema transfer.Schema, ledger *transfer.Ledger) error {
	return s.lifecycle().Begin(ctx, schema, ledger)
}

// Write implements transfer.Sink.
func (s *Sink) Write(ctx context.Context, b *transfer.Batch) error {
	return s.lifecycle().Write(ctx, b)
}

// Commit implements transfer.Sink.
func (s *Sink) Commit(ctx context.Context) error { return s.lifecycle().Commit(ctx) }

// Abort implements transfer.Sink.
func (s *Sink) Abort(ctx context.Context) error { return s.lifecycle().Abort(ctx) }

type memoryRun struct {
	sink   *Sink
	schema transfer.Schema
	ledger *transfer.Ledger
	rows   []transfer.Row
}

func (s *Sink) begin(_ context.Context, schema transfer.Schema, ledger *transfer.Ledger) (transfer.Run, error) {
	return &memoryRun{sink: s, schema: schema, ledger: ledger}, nil
}

func (r *memoryRun) Write(_ context.Context, b *transfer.Batch) error {
	for i := range b.Len() {
		if err := r.add(b.Origin(i), b.Row(i)); err != nil {
			return err
		}
	}
	return nil
}

func (r *memoryRun) add(origin transfer.Origin, row transfer.Row) error {
	if r.sink.WriteErr != nil && len(r.rows) >= r.sink.FailAfter {
		return r.sink.WriteErr
	}
	if r.sink.Check != nil {
		if cause := r.sink.Check(row); cause != nil {
			return r.ledger.Reject(&transfer.RowError{Origin: origin, Row: row, Err: cause})
		}
	}
	r.rows = append(r.rows, slices.Clone(row))
	return nil
}

func (r *memoryRun) Commit(context.Context) error {
	if r.sink.CommitErr != nil {
		return r.sink.CommitErr
	}
	r.sink.Schema = r.schema
	r.sink.Rows = r.rows
	r.ledger.Committed(int64(len(r.rows)))
	return nil
}

func (r *memoryRun) Close(context.Context) error { return nil }
