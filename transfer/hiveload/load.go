package hiveload

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// HDFS is a file system that both this program and Hive can reach. A *hdfsdir.Client is one.
type HDFS interface {
	// Upload copies files into a new folder, and returns its URI.
	Upload(ctx context.Context, dir string, from fs.FS, files []string) (uri string, err error)
	RemoveAll(ctx context.Context, dir string) error
}

// Options tunes a load. Nil overwrites a whole table through a Hive on this machine.
type Options struct {
	// Partition gives a value for each of the table's partition columns.
	Partition hivesql.Partition
	// HDFS, if set, carries the files to Hive, in a folder below StagingDir, whose default is /tmp.
	HDFS       HDFS
	StagingDir string
	// AllowEmpty empties the target if there are no rows.
	AllowEmpty bool
	// SpoolDir is where a Sink keeps its rows until Commit. The default is os.TempDir.
	SpoolDir string
}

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
	t, err := targetFor(ctx, hive, table, files, opts)
	if err == nil {
		files.Names, rows, err = t.verify(ctx, files)
	}
	if err == nil {
		err = t.overwrite(ctx, files, rows)
	}
	if err != nil {
		return 0, fmt.Errorf("loading %s: %w", table, err)
	}
	return rows, nil
}

// Check does those checks of [Load] that read no file, so that a job can fail before it makes the files.
func Check(ctx context.Context, hive ddlgen.Hive, table string, files Files, opts *Options) error {
	if _, err := targetFor(ctx, hive, table, files, opts); err != nil {
		return fmt.Errorf("table %s: %w", table, err)
	}
	return nil
}

func targetFor(ctx context.Context, hive ddlgen.Hive, table string, files Files, opts *Options) (*target, error) {
	t, err := newTarget(ctx, hive, table, files.Columns, *cmp.Or(opts, &Options{}))
	if err != nil {
		return nil, err
	}
	return t, t.checkApart(files.Dir)
}

// verify reads the files as the target's types, since Hive would turn what does not fit into NULL.
func (t *target) verify(ctx context.Context, files Files) (names []string, rows int64, err error) {
	if _, err := os.Stat(files.Dir); err != nil {
		return nil, 0, err
	}
	src, err := hivetext.NewSource(ctx, hivetext.Files{FS: os.DirFS(files.Dir), Paths: files.Names, Columns: t.columns, Format: files.Format}, nil)
	if err != nil {
		return nil, 0, err
	}
	defer src.Close()
	names = src.Paths()
	stats, err := transfer.Copy(ctx, &checker{target: t}, src, nil)
	switch {
	case err != nil:
		return nil, 0, err
	case stats.Skipped > 0:
		return nil, 0, fmt.Errorf("%s has %d blank lines, which Hive would read as rows of NULLs", files.Dir, stats.Skipped)
	case files.Rows != nil && *files.Rows != stats.Written:
		return nil, 0, fmt.Errorf("%s has %d rows, not the %d expected", files.Dir, stats.Written, *files.Rows)
	}
	return names, stats.Written, nil
}

// A checker is a sink that only finds the rows which the target cannot store.
type checker struct{ *target }

func (*checker) Begin(context.Context, transfer.Schema, *transfer.Ledger) error { return nil }
func (*checker) Commit(context.Context) error                                   { return nil }
func (*checker) Abort(context.Context) error                                    { return nil }

func (c *checker) Write(_ context.Context, b *transfer.Batch) error {
	for i := range b.Len() {
		if bad := c.unstorable(b, i); bad != nil {
			return bad
		}
	}
	return nil
}
