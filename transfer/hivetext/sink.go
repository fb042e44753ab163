package hivetext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/folder"
	"github.com/hivebridge/hivebridge/transfer"
)

// Options tunes a sink. Nil writes Hive's default format.
type Options struct {
	Format Format
	// Columns gives the Hive type that each of the source's columns must fit, by position.
	// By default the types follow the source's kinds.
	Columns []hivesql.Column
	// Gzip compresses the files.
	Gzip bool
	// AllowEmpty publishes an empty folder if there are no rows.
	AllowEmpty bool
	// ReplaceForeign replaces a folder even if it holds files that no Sink wrote.
	ReplaceForeign bool
}

// Sink is a transfer.Sink that replaces a local folder with files of up to 256 MiB of text.
//
// Until Commit the folder is as it was. On Linux and macOS the change is one step. Elsewhere, and on some
// network file systems, the folder is absent for a moment, and after a kill just then the next run restores it.
type Sink struct {
	dir  string
	opts Options

	encoder *Encoder
	ledger  *transfer.Ledger
	draft   *folder.Draft
	parts   folder.Parts
	lines   []byte
}

// NewSink returns a sink that replaces dir.
func NewSink(dir string, opts *Options) *Sink {
	return &Sink{dir: dir, opts: *cmp.Or(opts, &Options{})}
}

var typeOfKind = map[transfer.Kind]hivesql.Type{
	transfer.KindBool: "boolean", transfer.KindInt: "bigint", transfer.KindFloat: "double",
	transfer.KindBytes: "binary", transfer.KindDate: "date", transfer.KindTimestamp: "timestamp",
}

// Begin implements transfer.Sink.
func (s *Sink) Begin(ctx context.Context, schema transfer.Schema, ledger *transfer.Ledger) (err error) {
	columns := s.opts.Columns
	if columns == nil {
		for _, c := range schema {
			columns = append(columns, hivesql.Column{Name: c.Name, Type: typeOfKind[c.Kind]})
		}
	}
	if len(columns) != len(schema) {
		return fmt.Errorf("the source has %d columns, but %d are given", len(schema), len(columns))
	}
	if s.encoder, err = NewEncoder(s.opts.Format, columns); err != nil {
		return err
	}
	if err := cmp.Or(ctx.Err(), s.checkFolder()); err != nil {
		return err
	}
	if s.draft, err = folder.Begin(s.dir); err == nil {
		s.ledger, s.parts = ledger, folder.Parts{Dir: s.draft.Path, Gzip: s.opts.Gzip}
	}
	return err
}

func (s *Sink) checkFolder() error {
	if s.dir == "" {
		return errors.New("hivetext: the sink has no folder")
	}
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, e := range entries {
		if !s.opts.ReplaceForeign && !folder.PartName.MatchString(e.Name()) {
			return fmt.Errorf("%s holds %s, which no sink wrote (ReplaceForeign deletes it)", s.dir, e.Name())
		}
	}
	return err
}

var errNotBegun = errors.New("hivetext: Begin has not succeeded")

// Write implements transfer.Sink.
func (s *Sink) Write(ctx context.Context, b *transfer.Batch) (err error) {
	if s.draft == nil {
		return errNotBegun
	}
	s.lines = s.lines[:0]
	rows := int64(b.Len())
	for i := range b.Len() {
		s.lines, err = s.encoder.Append(s.lines, b.Row(i))
		if bad, ok := errors.AsType[*transfer.RowError](err); ok {
			rows, bad.Origin, bad.Row = rows-1, b.Origin(i), b.Row(i)
			if err := s.ledger.Reject(bad); err != nil {
				return err
			}
		}
	}
	return cmp.Or(s.parts.Write(s.lines, rows), ctx.Err())
}

// Commit implements transfer.Sink.
func (s *Sink) Commit(ctx context.Context) error {
	if s.draft == nil {
		return errNotBegun
	}
	defer func() { _ = s.Abort(ctx) }() // old files that stay are swept by the next run
	if err := cmp.Or(s.parts.Close(), ctx.Err()); err != nil {
		return err
	}
	if len(s.parts.Done) == 0 && !s.opts.AllowEmpty {
		return fmt.Errorf("%s: %w (AllowEmpty empties it)", s.dir, transfer.ErrEmpty)
	}
	return s.draft.Publish(s.checkFolder)
}

// Abort implements transfer.Sink.
func (s *Sink) Abort(context.Context) (err error) {
	if s.draft != nil {
		s.parts.Abandon()
		err, s.draft = s.draft.Close(), nil
	}
	return err
}
