package hivetext

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/folder"
	"github.com/hivebridge/hivebridge/transfer"
)

// A run writes one version of a Sink's folder.
type run struct {
	dir    string
	opts   Options
	ledger *transfer.Ledger
	draft  *folder.Draft
	parts  folder.Parts
	rows   folder.RowWriter
}

func (s *Sink) begin(ctx context.Context, schema transfer.Schema, ledger *transfer.Ledger) (transfer.Run, error) {
	encoder, err := s.encoderFor(schema)
	if err != nil {
		return nil, err
	}
	r := &run{dir: s.dir, opts: s.opts, ledger: ledger}
	if err := r.checkFolder(); err != nil {
		return nil, err
	}

	if err := r.claimFolder(); err != nil {
		return nil, err
	}

	r.draft, err = folder.Begin(ctx, s.dir)
	if err != nil {
		return nil, err
	}
	r.parts = folder.Parts{Dir: r.draft.Path, Gzip: s.opts.Gzip}
	r.rows = folder.RowWriter{Parts: &r.parts, Ledger: ledger, Encode: encoder.Append}
	return r, nil
}

// A kind that is not listed is written as a string.
var typeOfKind = map[transfer.Kind]hivesql.Type{
	transfer.KindBool:      "boolean",
	transfer.KindInt:       "bigint",
	transfer.KindFloat:     "double",
	transfer.KindBytes:     "binary",
	transfer.KindDate:      "date",
	transfer.KindTimestamp: "timestamp",
}

func (s *Sink) encoderFor(schema transfer.Schema) (*Encoder, error) {
	if s.opts.Format.HeaderLines > 0 || s.opts.Format.FooterLines > 0 {
		return nil, errors.New("hivetext: a sink writes no header or footer, so a format that has them would hide rows")
	}
	columns := s.opts.Columns
	if columns == nil {
		for _, c := range schema {
			columns = append(columns, hivesql.Column{Name: c.Name, Type: typeOfKind[c.Kind]})
		}
	}
	if len(columns) != len(schema) {
		return nil, errkind.Errorf(transfer.ErrSchemaMismatch,
			"the source has %d columns, but %d are given", len(schema), len(columns))
	}
	return NewEncoder(s.opts.Format, columns)
}

// claimedFolders are those that the branches of one CopyAll replace.
type claimedFolders struct{ dirs []string }

// claimFolder refuses a folder that overlaps another branch's, since the later commit would delete the earlier's rows.
func (r *run) claimFolder() error {
	claimed := transfer.Shared(r.ledger, struct{}{}, func() *claimedFolders { return &claimedFolders{} })
	for _, other := range claimed.dirs {
		if folder.Contains(other, r.dir) || folder.Contains(r.dir, other) {
			return fmt.Errorf("another branch replaces %s, so one would delete the other's rows: "+
				"give each its own folder", other)
		}
	}
	claimed.dirs = append(claimed.dirs, r.dir)
	return nil
}

// checkFolder refuses to replace a folder whose files are not ours to delete.
func (r *run) checkFolder() error {
	if r.dir == "" {
		return errors.New("hivetext: the sink has no folder")
	}
	if r.opts.ReplaceForeign {
		return r.checkNoInputs()
	}

	entries, err := os.ReadDir(r.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, e := range entries {
		if e.IsDir() || !folder.PartName.MatchString(e.Name()) {
			return fmt.Errorf("%s holds %s, which no sink wrote: the ReplaceForeign option deletes it", r.dir, e.Name())
		}
	}
	return err
}

// checkNoInputs lets a run rewrite a sink's own files, but not destroy any others that it came from.
func (r *run) checkNoInputs() error {
	if info, err := os.Stat(r.dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder", r.dir)
	}
	input, err := folder.Find(r.dir, func(file fs.FileInfo) bool {
		return !folder.PartName.MatchString(file.Name()) && r.ledger.IsInput(file)
	})
	if input != "" {
		return fmt.Errorf("replacing %s would delete the input %s: write to another folder", r.dir, input)
	}
	return err
}

func (r *run) Write(_ context.Context, b *transfer.Batch) error { return r.rows.Write(b) }

func (r *run) Stage(context.Context) error {
	if err := r.parts.Close(); err != nil {
		return err
	}
	if r.rows.Written == 0 {
		if err := r.ledger.CheckEmpty(r.opts.AllowEmpty); err != nil {
			return fmt.Errorf("%s: %w", r.dir, err)
		}
	}
	return r.checkFolder()
}

func (r *run) Commit(ctx context.Context) error {
	r.ledger.Report(transfer.Progress{Phase: transfer.PhaseCommitting, Total: r.rows.Written})
	if err := r.draft.Publish(ctx, r.checkFolder); err != nil {
		return err
	}
	r.ledger.Committed(r.rows.Written)
	return nil
}

func (r *run) Close(context.Context) error {
	r.parts.Abandon()
	return r.draft.Close()
}
