package transfer

import (
	"context"
	"errors"
	"io"
)

// ErrSkip is what a MapFunc returns to leave its row out, and count it as skipped.
var ErrSkip = errors.New("skip this row")

// Reject returns the error with which a MapFunc marks its row as bad. The row counts against the run's
// reject limit. Column may be empty.
func Reject(column string, cause error) error { return &RowError{Column: column, Err: cause} }

// MapFunc makes one output row of one input row. It must not keep either record.
// It returns nil, [ErrSkip], the result of [Reject], or any other error, which fails the run.
type MapFunc func(ctx context.Context, dst, src *Record) error

// Map returns a source that passes each row of src through fn. Out gives the new columns; nil keeps those
// of src. Each dst starts with the values of the columns that src has under the same name, and NULL in the
// rest, so fn sets only what changes, and a nil fn picks columns. Closing the result closes src.
//
// A mistake in a name fails the run with [ErrSchemaMismatch]. So does a column that fn leaves unset,
// if src has two of that name, or has one of nearly that name which is never read.
func Map(src Source, out Schema, fn MapFunc) Source {
	m := &mapped{Upstream: NewUpstream(src), fn: fn, step: newStep(src.Schema(), out)}
	if fn == nil {
		m.step.requireAllCarried()
	}
	m.dst = m.step.newOutput()
	return m
}

type mapped struct {
	*Upstream
	fn   MapFunc
	step *step
	dst  *Record
}

func (m *mapped) Schema() Schema { return m.step.out.schema }

func (m *mapped) Read(ctx context.Context, b *Batch) error {
	if m.step.err != nil {
		return m.step.err
	}
	err := m.Feed(ctx, b, func(origin Origin, row Row) error { return m.mapRow(ctx, b, origin, row) })
	if err == io.EOF {
		return m.step.finish(ctx, b)
	}
	return err
}

func (m *mapped) mapRow(ctx context.Context, b *Batch, origin Origin, row Row) error {
	m.step.src.load(origin, row)
	m.step.prefill(m.dst)
	var result error
	if m.fn != nil {
		result = m.fn(ctx, m.dst, m.step.src)
	}

	keep, err := m.step.judge(b, result, m.dst)
	if keep {
		b.Add(origin, m.dst.row)
	}
	return err
}
