package hiveload

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/internal/folder"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

var spoolFormat = hivetext.Format{Escape: `\`}

// Sink is a transfer.Sink that overwrites a table or partition on Commit. Columns match by name.
//
// Without [Options.HDFS], its temporary files can be read by other users of this machine, since HiveServer2
// may be one. Their names cannot be guessed.
type Sink struct {
	hive  ddlgen.Hive
	table string
	opts  Options

	target  *target
	encoder *hivetext.Encoder
	ledger  *transfer.Ledger
	draft   *folder.Draft
	parts   folder.Parts
	lines   []byte
}

// NewSink returns a sink that overwrites "table" or "database.table".
func NewSink(hive ddlgen.Hive, table string, opts *Options) *Sink {
	return &Sink{hive: hive, table: table, opts: *cmp.Or(opts, &Options{})}
}

// Begin implements transfer.Sink.
func (s *Sink) Begin(ctx context.Context, schema transfer.Schema, ledger *transfer.Ledger) (err error) {
	if s.target, err = newTarget(ctx, s.hive, s.table, schema.Names(), s.opts); err == nil {
		s.encoder, err = hivetext.NewEncoder(spoolFormat, s.target.columns)
	}
	if err != nil {
		return fmt.Errorf("table %s: %w", s.table, err)
	}
	// A draft that is never published, for the sake of its sweeping up after killed runs.
	draft, err := folder.Begin(filepath.Join(cmp.Or(s.opts.SpoolDir, os.TempDir()), "hivebridge"))
	if err != nil {
		return err
	}
	s.ledger, s.parts = ledger, folder.Parts{Dir: filepath.Join(draft.Path, rand.Text())}
	mode := os.FileMode(0o711)
	if s.opts.HDFS != nil {
		mode = 0o700
	}
	if err := cmp.Or(os.Chmod(draft.Path, mode), os.Mkdir(s.parts.Dir, 0o755)); err != nil {
		return errors.Join(err, draft.Close())
	}
	s.draft = draft
	return nil
}

var errNotBegun = errors.New("hiveload: Begin has not succeeded")

// Write implements transfer.Sink.
func (s *Sink) Write(ctx context.Context, b *transfer.Batch) (err error) {
	if s.draft == nil {
		return errNotBegun
	}
	s.lines = s.lines[:0]
	rows := int64(b.Len())
	for i := range b.Len() {
		bad := s.target.unstorable(b, i)
		if bad == nil {
			s.lines, err = s.encoder.Append(s.lines, b.Row(i))
			bad, _ = errors.AsType[*transfer.RowError](err)
		}
		if bad != nil {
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
	defer func() { _ = s.Abort(ctx) }() // files that stay are swept by the next run
	if err := s.parts.Close(); err != nil {
		return err
	}
	files, rows := Files{Dir: s.parts.Dir, Format: spoolFormat}, int64(0)
	for _, part := range s.parts.Done {
		files.Names, rows = append(files.Names, part.Name), rows+part.Rows
	}
	if err := s.target.overwrite(ctx, files, rows); err != nil {
		return fmt.Errorf("loading %s: %w", s.table, err)
	}
	return nil
}

// Abort implements transfer.Sink.
func (s *Sink) Abort(context.Context) (err error) {
	if s.draft != nil {
		s.parts.Abandon()
		err, s.draft = s.draft.Close(), nil
	}
	return err
}
