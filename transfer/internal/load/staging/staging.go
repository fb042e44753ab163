// Package staging hands local files to Hive, guards the statements that then change the target, and cleans up.
package staging

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/grace"
	"github.com/hivebridge/hivebridge/internal/hivesession"
	"github.com/hivebridge/hivebridge/transfer/internal/load/spool"
)

// Options say how files reach Hive.
type Options struct {
	HDFS       HDFS
	StagingDir string
	SpoolDir   string
}

// An Area is all that one load makes or changes on the server, apart from its target.
type Area struct {
	*hivesession.Session
	opts Options

	// These say what CleanUp has to do.
	hdfsDirs     []string
	tables       []string
	resources    []string
	changeRan    bool
	stillRunning bool // the connection was lost while a statement changed the target
}

// NewArea returns an empty area.
func NewArea(hive ddlgen.Hive, opts Options, logger *slog.Logger) *Area {
	return &Area{Session: hivesession.New(hive, logger), opts: opts}
}

// Fork returns an empty area on the same session, for a trial that is cleaned up before the load goes on.
func (a *Area) Fork() *Area { return NewArea(a.Hive, a.opts, a.Logger) }

// UsesHDFS reports whether files reach Hive through HDFS.
func (a *Area) UsesHDFS() bool { return a.opts.HDFS != nil }

// NewSpool makes a local folder from which files can reach Hive.
func (a *Area) NewSpool() (*spool.Spool, error) {
	if a.UsesHDFS() {
		return spool.New(a.opts.SpoolDir, spool.OwnerOnly)
	}
	// HiveServer2 reads these very files, maybe as another user.
	return spool.New(a.opts.SpoolDir, spool.Unlisted)
}

// Stage makes a temporary table that holds the files, and returns its name. The table needs only its columns
// and its format. tryReading fails if Hive cannot read it.
func (a *Area) Stage(
	ctx context.Context, table ddlgen.Table, files spool.Files, tryReading func(table string) error,
) (string, error) {
	table.Name = hivesession.TemporaryName("staging")
	table.Kind = ddlgen.Temporary
	if a.UsesHDFS() {
		return table.Name, a.stageOnHDFS(ctx, table, files, tryReading)
	}

	if err := a.create(ctx, table); err != nil {
		return "", err
	}
	for _, name := range files.Names {
		if err := a.loadLocal(ctx, table.Name, filepath.Join(files.Dir, name)); err != nil {
			return "", fmt.Errorf("%w (without HDFS, HiveServer2 must be able to read %s on its own disk)",
				err, files.Dir)
		}
	}
	return table.Name, tryReading(table.Name)
}

// Deliver puts a copy of the files where Hive can move them from, and returns the URI of that folder.
func (a *Area) Deliver(ctx context.Context, table ddlgen.Table, files spool.Files) (uri string, err error) {
	if a.UsesHDFS() {
		return a.upload(ctx, a.newHDFSDir(hivesession.TemporaryName("staging")), files)
	}

	// A LOAD DATA LOCAL into the target would delete the old files first, and only then try to copy the new.
	name, err := a.Stage(ctx, table, files, Unread)
	if err != nil {
		return "", err
	}
	staged, err := ddlgen.Describe(ctx, a.Hive, name)
	if err != nil {
		return "", err
	}
	return staged.Location, nil
}

// Unread is the tryReading of a table that need not be read, since that could be a job on the cluster.
func Unread(string) error { return nil }

// NewTable returns a name for a temporary table, which CleanUp will drop.
func (a *Area) NewTable(purpose string) string {
	name := hivesession.TemporaryName(purpose)
	a.tables = append(a.tables, name)
	return name
}

func (a *Area) create(ctx context.Context, table ddlgen.Table) error {
	sql, err := table.SQL()
	if err != nil {
		return err
	}
	a.tables = append(a.tables, table.Name)
	return a.Exec(ctx, sql)
}

// pathSyntax is what makes Hive read a path as a pattern or a URI. It has no escape.
const pathSyntax = `*?[]{}\%:`

func (a *Area) loadLocal(ctx context.Context, table, file string) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	if strings.ContainsAny(filepath.ToSlash(file), pathSyntax) {
		return fmt.Errorf("a path that holds any of %s cannot be loaded", pathSyntax)
	}
	return a.Exec(ctx, "LOAD DATA LOCAL INPATH "+hivesql.Quote(file)+" INTO TABLE "+table)
}

// CleanUpAfter is CleanUp for work whose context may have ended. A Sink's life cycle does that for it.
func (a *Area) CleanUpAfter(ctx context.Context) {
	ctx, cancel := grace.Cleanup(ctx)
	defer cancel()
	a.CleanUp(ctx)
}

// CleanUp only logs its failures, since the outcome is settled.
func (a *Area) CleanUp(ctx context.Context) {
	if a.stillRunning {
		return // without its input, the statement could overwrite the target with nothing
	}
	if a.changeRan {
		// The caller's deadline may have passed while the statement ran, and is no reason to leave a mess.
		var cancel context.CancelFunc
		ctx, cancel = grace.Detach(ctx)
		defer cancel()
	}

	// HDFS goes first, since after a cancellation Hive can be slow to answer.
	for _, dir := range a.hdfsDirs {
		if err := a.opts.HDFS.RemoveAll(ctx, dir); err != nil {
			a.Logger.WarnContext(ctx, "staged files are left on HDFS", "folder", dir, "cause", err)
		}
	}
	a.Restore(ctx)
	a.deleteResources(ctx)
	for _, table := range a.tables {
		a.DropTemporary(ctx, table)
	}
}
