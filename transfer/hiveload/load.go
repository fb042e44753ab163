package hiveload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/internal/textfile"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// Files is a local folder of delimited text.
type Files struct {
	Dir string
	// Names are the files to load. The default is all that Hive would read.
	Names  []string
	Format hivetext.Format
	// Columns names the table's column for each field. The default is the table's own order.
	Columns []string
	// Rows, if not nil, is how many rows the files must hold.
	Rows *int64
}

// Load overwrites "table" or "database.table" with the files, and returns the number of rows.
// While it runs, nothing else may use the session.
func Load(ctx context.Context, hive ddlgen.Hive, table string, files Files, opts *Options) (rows int64, err error) {
	rows, err = load(ctx, hive, table, files, *cmp.Or(opts, &Options{}))
	if err != nil {
		return 0, fmt.Errorf("loading %s: %w", table, err)
	}
	return rows, nil
}

// Check does those checks of [Load] that read no file, so that a job can fail before it makes the files.
// On a server with authorisation, that includes staging an empty file.
func Check(ctx context.Context, hive ddlgen.Hive, table string, files Files, opts *Options) error {
	if _, err := planFiles(ctx, hive, table, files, *cmp.Or(opts, &Options{})); err != nil {
		return fmt.Errorf("table %s: %w", table, err)
	}
	return nil
}

func planFiles(ctx context.Context, hive ddlgen.Hive, table string, files Files, opts Options) (*plan, error) {
	p, err := readPlan(ctx, hive, request{table: table, partition: opts.Partition, fields: files.Columns})
	if err != nil {
		return nil, err
	}
	if err := p.checkApart(files.Dir); err != nil {
		return nil, err
	}
	return p, checkRights(ctx, hive, p, opts, opts.logger())
}

func load(ctx context.Context, hive ddlgen.Hive, table string, files Files, opts Options) (int64, error) {
	p, err := planFiles(ctx, hive, table, files, opts)
	if err != nil {
		return 0, err
	}
	clock, err := newClockCheck(ctx, hive, p, opts.logger())
	if err != nil {
		return 0, err
	}
	checked, err := checkFiles(ctx, p, clock, files)
	if err != nil {
		return 0, err
	}
	if checked.rows == 0 {
		if err := transfer.NewLedger(nil).CheckEmpty(opts.AllowEmpty); err != nil {
			return 0, err
		}
	}

	s := newStaging(hive, p, opts, opts.logger())
	defer s.cleanUpAfter(ctx)
	if err := s.stage(ctx, checked.Files, checked.rows); err != nil {
		return 0, err
	}
	if err := checked.checkUnchanged(); err != nil {
		return 0, err
	}
	return checked.rows, s.overwrite(ctx, checked.rows)
}

// checkedFiles are files whose every value fits the table.
type checkedFiles struct {
	Files
	rows   int64
	before []fs.FileInfo // of each of Names, before it was read
}

// checkFiles reads the files as the table's types, since Hive would turn what does not fit into NULL.
func checkFiles(ctx context.Context, p *plan, clock *clockCheck, files Files) (*checkedFiles, error) {
	if _, err := os.Stat(files.Dir); err != nil {
		return nil, err
	}
	text := hivetext.Files{FS: os.DirFS(files.Dir), Paths: files.Names, Columns: p.columns, Format: files.Format}
	src, err := hivetext.NewSource(ctx, text, nil)
	if err != nil {
		return nil, err
	}
	defer src.Close()

	checked := &checkedFiles{Files: files}
	checked.Names = src.Paths()
	for _, name := range checked.Names {
		// A link can lead into the table's location from a folder that is outside it.
		file := filepath.Join(files.Dir, name)
		info, err := os.Stat(file)
		if err != nil {
			return nil, err
		}
		if err := p.checkApart(file); err != nil {
			return nil, err
		}
		checked.before = append(checked.before, info)
	}

	stats, err := transfer.Copy(ctx, storableCheck{plan: p, clock: clock}, src, nil)
	switch {
	case err != nil:
		return nil, err
	case stats.Skipped > 0:
		return nil, fmt.Errorf("%s has %d blank lines, which Hive would read as rows of NULLs",
			files.Dir, stats.Skipped)
	case files.Rows != nil && *files.Rows != stats.Written:
		return nil, fmt.Errorf("%s has %d rows, not the %d expected", files.Dir, stats.Written, *files.Rows)
	}
	checked.rows = stats.Written
	return checked, nil
}

// checkUnchanged makes sure that the files which were staged are those which were checked.
func (c *checkedFiles) checkUnchanged() error {
	for i, name := range c.Names {
		file := filepath.Join(c.Dir, name)
		now, err := os.Stat(file)
		if err != nil {
			return err
		}
		if !textfile.Unchanged(c.before[i], now) {
			return fmt.Errorf("%s changed after it was checked, so nothing was overwritten", file)
		}
	}
	return nil
}

// storableCheck is a sink that keeps nothing, and fails at the first row that the table cannot store.
type storableCheck struct {
	plan  *plan
	clock *clockCheck
}

func (storableCheck) Begin(context.Context, transfer.Schema, *transfer.Ledger) error { return nil }
func (storableCheck) Commit(context.Context) error                                   { return nil }
func (storableCheck) Abort(context.Context) error                                    { return nil }

func (c storableCheck) Write(ctx context.Context, b *transfer.Batch) error {
	for i := range b.Len() {
		err := c.plan.checkStorable(b.Row(i))
		if err == nil {
			err = c.clock.check(ctx, b.Row(i))
		}
		if bad, ok := errors.AsType[*transfer.RowError](err); ok {
			bad.Origin = b.Origin(i)
			bad.Row = b.Row(i)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
