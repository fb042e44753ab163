// Sqoopexport takes the place of `sqoop export`, and is all or nothing.
package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hdfsdir"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
	"github.com/hivebridge/hivebridge/transfer/sqoop"
)

const usage = `Usage: sqoopexport --connect jdbc:mysql://HOST/DB --table TABLE --export-dir DIR [options]

Exports delimited text to MySQL in one transaction. It takes the arguments of sqoop export. Those that only tune
Sqoop (-m, -D, --batch, --staging-table and the like) are accepted. Without --connect, it uses $MYSQL_DSN.
A path with no scheme is on HDFS if one is configured. With none, or with file://, it is local.

Example:
  sqoopexport --connect jdbc:mysql://127.0.0.1:21000/hivebridge --username root --table rpt_sale_daily \
    --export-dir "file://$PWD/examples/sqoopexport/sample" --input-fields-terminated-by '\t' \
    --input-null-non-string '\\N'

Sqoop's options:
` + sqoop.ExportHelp

// unmatchedShown is how many of the rows that an update skips are named.
const unmatchedShown = 10

type job struct {
	*cli.Command
	export    *sqoop.Export
	opts      *mysqlsink.Options
	locator   hdfsdir.Locator
	unmatched int
}

func main() {
	j := &job{Command: cli.NewJob("sqoopexport", usage)}
	j.opts = j.UseSink()
	j.opts.OnUnmatched = j.showUnmatched
	j.BoolVar(&j.opts.AllowUnsafeKey, "allow-unsafe-key", false,
		"accept an --update-key that is not the table's only unique index")
	j.BoolVar(&j.opts.AllowEmpty, "allow-empty", false, "accept an export folder with no data file")
	j.UseRejects()
	j.UseHDFS()
	j.UseMySQL()

	export, ownArgs, err := sqoop.ParseExport(os.Args[1:], j.Flags())
	j.Check(blameUsage(err))
	j.ParseArgs(ownArgs, "", "")
	j.Check(blameUsage(export.Check()))
	for _, note := range export.Notes {
		j.Note("note: %s", note)
	}
	if export.Prompt {
		export.Password, err = j.AskPassword()
		j.Check(err)
	}

	j.export = export
	j.locator.Address = j.Server("hdfs-addr")
	j.locator.Options = j.HDFSOptions()
	j.Run(func(ctx context.Context) error { return blameUsage(j.run(ctx)) })
}

func blameUsage(err error) error {
	if errors.Is(err, sqoop.ErrUsage) {
		return cli.Usage("%w", err)
	}
	return err
}

func (j *job) run(ctx context.Context) error {
	defer j.locator.Close()
	db, err := j.connect(ctx)
	if err != nil {
		return err
	}
	defer db.Close()

	target, err := j.export.OpenTarget(ctx, db, j.opts)
	if err != nil {
		return err
	}
	if target.NoBulk != nil {
		j.Note("note: --direct goes on with prepared statements: %v", target.NoBulk)
	}

	files, err := j.export.OpenFiles(ctx, &j.locator, target.Schema)
	if err != nil {
		return err
	}
	defer files.Close()
	if len(files.Names) == 0 && !j.opts.AllowEmpty {
		paths := strings.Join(j.export.Paths, " ")
		return fmt.Errorf("%s on %s has no data file: --allow-empty accepts that", paths, files.Place.Where())
	}

	j.Summary = fmt.Sprintf("%s %s from %s", target.Verb, j.export.Table, files.Place.Where())
	if j.DryRun {
		j.Printf("would %s, with the columns %s\n", j.Summary, strings.Join(target.Schema.Names(), ", "))
		return nil
	}
	return j.Copy(ctx, target.Sink, files, j.localInputs(files)...)
}

// localInputs returns where the reject file must not be. In a folder, the next export would take it for data,
// unless its name hides it.
func (j *job) localInputs(files *sqoop.Files) []string {
	switch {
	case files.Place.OnHDFS:
		return nil
	case strings.ContainsAny(filepath.Base(j.RejectFile)[:1], "_."):
		return files.Names
	}
	return files.Matches
}

func (j *job) connect(ctx context.Context) (*sql.DB, error) {
	e := j.export
	namesNoServer := e.Connect == "" && e.Username == "" && e.Password == "" && e.PasswordFile == ""
	if namesNoServer && j.Server("mysql-dsn") != "" {
		return j.MySQL()
	}

	connection, err := e.Connection(ctx, &j.locator)
	if err != nil {
		return nil, err
	}
	if connection.Unverified {
		j.Note("warning: the server's certificate is not verified: add sslMode=VERIFY_IDENTITY to --connect")
	}
	return cli.Pool(connection.Config)
}

func (j *job) showUnmatched(origin transfer.Origin, _ transfer.Row) {
	j.unmatched++
	if j.unmatched <= unmatchedShown {
		j.Note("%v matches no row, and is skipped", origin)
	}
}
