package hiveload

import (
	"cmp"
	"context"
	"io/fs"
	"log/slog"

	"github.com/hivebridge/hivebridge/hivesql"
)

// HDFS is a file system that both this program and Hive can reach. A *hdfsdir.Client is one.
//
// If it also has that client's method SetMode, the staged files are kept from other users.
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
	// Logger hears of a safeguard that the server forbids, and of what a load could not clean up.
	// A Sink's default is the logger of its run.
	Logger *slog.Logger
}

func (o Options) logger() *slog.Logger { return cmp.Or(o.Logger, slog.New(slog.DiscardHandler)) }
