package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/hivebridge/hivebridge/internal/errkind"
)

// FromSlice returns a source of rows in memory.
func FromSlice(schema Schema, rows []Row) Source { return FromSeq(schema, Each(rows)) }

// Each returns the items of a slice as a sequence that never fails, for [FromStructs].
func Each[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

// FromSeq returns a source of the rows that a sequence yields. It copies each, so one Row can be reused.
//
// An error from the sequence fails the run, except that [ErrSkip] and the result of [Reject] act as in a Map.
// The sequence starts at the first Read. If it can block, it must watch a context itself.
func FromSeq(schema Schema, rows iter.Seq2[Row, error]) Source {
	return &seqSource{schema: schema, rows: rows}
}

type seqSource struct {
	schema Schema
	rows   iter.Seq2[Row, error]

	next  func() (Row, error, bool)
	stop  func()
	count int64
	err   error
}

func (s *seqSource) Schema() Schema { return s.schema }

func (s *seqSource) Read(ctx context.Context, b *Batch) error {
	if s.err != nil {
		return s.err
	}
	if s.next == nil {
		s.next, s.stop = iter.Pull2(s.rows)
	}
	s.err = b.Fill(ctx, func() error { return s.addNext(ctx, b) })
	return s.err
}

func (s *seqSource) addNext(ctx context.Context, b *Batch) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	row, err, more := s.next()
	if !more {
		return io.EOF
	}
	s.count++
	origin := Origin{Line: s.count}

	if err == nil && len(row) != len(s.schema) {
		err = errkind.Errorf(ErrSchemaMismatch, "it has %d values for %d columns", len(row), len(s.schema))
	}
	if err == nil {
		b.Add(origin, row)
		return nil
	}
	if errors.Is(err, ErrSkip) {
		b.Skip()
		return nil
	}
	if bad := asBadRow(err, origin); bad != nil && !endsTheSequence(err) {
		bad.Row = row
		return b.Reject(bad)
	}
	return fmt.Errorf("%v: %w", origin, err) // wrapped, so an io.EOF cannot pass for the end
}

func (s *seqSource) Close() error {
	if s.err == nil || s.err == io.EOF {
		s.err = errSourceClosed
	}
	if s.stop != nil {
		s.stop()
	}
	return nil
}

// errLastOfSequence marks the error with which Records or Structs stops. Were it taken for one bad row,
// the rows after it would be lost without a word.
var errLastOfSequence = errors.New("no row follows this error")

func endsTheSequence(err error) bool { return errors.Is(err, errLastOfSequence) }

// Records ranges over the rows of a source, and closes it when the loop ends. A record is valid until the next.
//
// The first error is the last thing yielded. A bad row is one, and so is a misspelt name or a failed getter
// in the loop's body: see [Record.Err].
func Records(ctx context.Context, src Source) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		defer src.Close()
		if err := eachRecord(ctx, src, yield); err != nil {
			yield(nil, errkind.Mark(errLastOfSequence, err))
		}
	}
}

func eachRecord(ctx context.Context, src Source, yield func(*Record, error) bool) error {
	record := &Record{columns: newColumnIndex(src.Schema())}
	b := NewBatch(src.Schema())
	for {
		readErr := b.readFrom(ctx, src)
		if readErr != nil && readErr != io.EOF {
			return readErr
		}
		for i := range b.Len() {
			if err := ctx.Err(); err != nil {
				return err
			}
			record.load(b.Origin(i), b.Row(i))
			if !yield(record, nil) {
				return nil
			}
			if err := record.Err(); err != nil {
				return err
			}
		}
		if readErr == io.EOF {
			return src.Close()
		}
	}
}
