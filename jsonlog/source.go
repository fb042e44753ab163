package jsonlog

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/hivebridge/hivebridge/internal/hivetype"
	"github.com/hivebridge/hivebridge/transfer"
)

// Source is a transfer.Source of JSON lines.
type Source struct {
	columns   []Column
	schema    transfer.Schema
	in        *input
	projector *projector
	chunk     chunk
	row       transfer.Row
	anyRow    bool
	err       error
}

// NewSource reads r, and does not close it. If r has a Name method, as a file has, the name goes into
// origins, and one that ends in .gz is decompressed. From a pipe, rows are passed on as they come.
// If r is blocked when the context ends, that call of its Read is left to finish by itself.
func NewSource(r io.Reader, columns []Column, opts *SourceOptions) (*Source, error) {
	return newSource(r, nil, columns, cmp.Or(opts, &SourceOptions{}))
}

// OpenFiles reads files one after another. One that changes while it is read is an error, and so is an empty list,
// which is nearly always a glob that matched nothing.
func OpenFiles(paths []string, columns []Column, opts *SourceOptions) (*Source, error) {
	if len(paths) == 0 {
		return nil, errors.New("jsonlog: there are no files to read")
	}
	return newSource(nil, paths, columns, cmp.Or(opts, &SourceOptions{}))
}

func newSource(r io.Reader, paths []string, columns []Column, opts *SourceOptions) (*Source, error) {
	p, err := newProjector(columns, opts.Missing)
	if err != nil {
		return nil, err
	}
	return &Source{
		columns:   columns,
		schema:    hivetype.Schema(hiveColumns(columns)),
		in:        newInput(r, paths, opts.MaxLine),
		projector: p,
		row:       make(transfer.Row, len(columns)),
	}, nil
}

// Schema implements transfer.Source.
func (s *Source) Schema() transfer.Schema { return s.schema }

// Read implements transfer.Source.
func (s *Source) Read(ctx context.Context, b *transfer.Batch) error {
	if s.err != nil {
		return s.err
	}
	s.in.ledger = b.Ledger()
	s.err = b.Fill(ctx, func() error { return s.addNext(ctx, b) })
	if s.err == errWouldWait {
		s.err = nil
	}
	return s.err
}

// errWouldWait ends a batch early, so that its rows are not held back while a pipe is silent.
var errWouldWait = errors.New("the next line may be long in coming")

func (s *Source) addNext(ctx context.Context, b *transfer.Batch) error {
	if line := s.chunk.nextLine(); len(line) > 0 {
		return s.add(b, line)
	}
	if b.Len() > 0 && s.in.reader.MayBlock() {
		return errWouldWait
	}

	var err error
	s.chunk, err = s.in.next(ctx)
	if err == io.EOF && s.anyRow {
		if err := checkSeen(s.columns, s.projector.seen); err != nil {
			return err
		}
	}
	return err
}

func (s *Source) add(b *transfer.Batch, line []byte) error {
	origin := transfer.Origin{File: s.chunk.file, Line: s.chunk.before}
	fields, err := s.projector.project(line)
	if err != nil {
		return b.Reject(&transfer.RowError{Origin: origin, Raw: string(line), Err: err})
	}

	row := s.row
	for i, c := range s.columns {
		row[i] = transfer.Null()
		if fields[i] != nil {
			row[i] = transfer.String(string(fields[i]))
		}
		if c.Type == "" {
			continue
		}
		row[i], err = s.projector.types[i].Fit(row[i])
		if err != nil {
			return b.Reject(&transfer.RowError{Origin: origin, Column: c.Name, Raw: string(line), Err: err})
		}
	}
	s.anyRow = true
	b.Add(origin, row)
	return nil
}

// Close implements transfer.Source.
func (s *Source) Close() error {
	s.in.close()
	if s.err == nil || s.err == io.EOF {
		s.err = errors.New("jsonlog: the source is closed")
	}
	return nil
}
