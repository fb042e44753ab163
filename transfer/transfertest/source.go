package transfertest

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/hivebridge/hivebridge/transfer"
)

// Source yields rows from memory. Unlike transfer.FromSlice, it can be told to fail.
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

// Row returns a row of string values.
func Row(values ...string) transfer.Row {
	row := make(transfer.Row, len(values))
	for i, s := range values {
		row[i] = transfer.String(s)
	}
	return row
}

// FailAfter makes the source yield only its first n rows, and then err. It returns s.
func (s *Source) FailAfter(n int, err error) *Source {
	s.rows = s.rows[:max(0, min(n, len(s.rows)))]
	s.end = err
	return s
}

// Schema implements transfer.Source.
func (s *Source) Schema() transfer.Schema { return s.schema }

// Read implements transfer.Source.
func (s *Source) Read(ctx context.Context, b *transfer.Batch) error {
	if s.err != nil {
		return s.err
	}
	s.err = b.Fill(ctx, func() error { return s.addNext(b) })
	if s.err == io.EOF {
		s.err = s.end
	}
	return s.err
}

func (s *Source) addNext(b *transfer.Batch) error {
	if s.next == len(s.rows) {
		return io.EOF
	}
	row := s.rows[s.next]
	s.next++
	if len(row) != len(s.schema) {
		return fmt.Errorf("transfertest: row %d has %d values for %d columns", s.next, len(row), len(s.schema))
	}
	b.Add(transfer.Origin{Line: int64(s.next)}, row)
	return nil
}

// Close implements transfer.Source.
func (s *Source) Close() error {
	if s.err == nil || s.err == io.EOF {
		s.err = errors.New("transfertest: the source is closed")
	}
	return nil
}
