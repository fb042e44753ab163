package transfer

import (
	"context"
	"errors"
	"fmt"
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
func Map(src Source, out Schema, fn MapFunc) Source {
	m := &mapped{Source: src, fn: fn, src: newRecord(src.Schema()), dst: newRecord(out)}
	if out == nil {
		m.dst = newRecord(src.Schema())
	}
	m.dst.row = make(Row, len(m.dst.schema))
	for i, c := range m.dst.schema {
		from := i
		if out != nil {
			var err error
			if from, err = src.Schema().Index(c.Name); err != nil && fn == nil {
				m.err = err
			}
		}
		m.carry = append(m.carry, from)
	}
	return m
}

type mapped struct {
	Source
	fn       MapFunc
	src, dst *Record
	carry    []int // for each output column, the input column of its name, or -1
	in       Batch
	next     int // the first row of in that is not mapped yet
	err      error
}

func (m *mapped) Schema() Schema { return m.dst.schema }

func (m *mapped) Read(ctx context.Context, b *Batch) error {
	if m.err == nil && m.next == m.in.Len() {
		m.in.Reset()
		m.in.schema, m.in.limit, m.in.ledger, m.next = m.src.schema, b.limit, b.ledger, 0
		m.err = m.Source.Read(ctx, &m.in)
		if m.in.Len() > 0 && m.err == io.EOF {
			m.err = nil
		}
	}
	for ; m.err == nil && m.next < m.in.Len() && !b.Full(); m.next++ {
		if m.err = ctx.Err(); m.err == nil {
			m.err = m.mapRow(ctx, b, m.in.Origin(m.next), m.in.Row(m.next))
		}
	}
	return m.err
}

func (m *mapped) mapRow(ctx context.Context, b *Batch, origin Origin, row Row) error {
	m.src.row, m.src.origin, m.dst.origin = row, origin, origin
	clear(m.dst.row)
	for i, from := range m.carry {
		if from >= 0 {
			m.dst.row[i] = row[from]
		}
	}
	var err error
	if m.fn != nil {
		err = m.fn(ctx, m.dst, m.src)
	}
	if misnamed := errors.Join(m.src.err, m.dst.err); misnamed != nil {
		return fmt.Errorf("mapping %v: %w", origin, misnamed)
	}
	if err == nil {
		b.Add(origin, m.dst.row)
		return nil
	}
	if errors.Is(err, ErrSkip) {
		b.Skip()
		return nil
	}
	if bad, ok := errors.AsType[*RowError](err); ok {
		return b.Reject(&RowError{Origin: origin, Column: bad.Column, Row: row, Schema: m.src.schema, Err: bad.Err})
	}
	return fmt.Errorf("mapping %v: %w", origin, err)
}
