// Audit compares two tables, queries or folders by key, and exits as diff does.
package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	_ "time/tzdata" // for machines without a zone database

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/audit"
	"github.com/hivebridge/hivebridge/transfer/rejectfile"
)

const usage = `Usage: audit [--key COLUMNS] LEFT RIGHT [options]

Compares LEFT with its copy RIGHT, and prints the rows that are missing, extra, doubled or changed.
It exits with 0 if they are equal, 1 if they differ, and 2 if it could not tell. Each side is one of:

  hive:TABLE   hive:TABLE/dt=2014-12-11   'hive:SELECT ...'
  mysql:TABLE  'mysql:SELECT ...'
  hbase:TABLE
  file:PATH    hdfs://HOST/PATH   PATH    a folder, file or glob of text, Parquet or Avro

A bare PATH is on HDFS if one is configured, and otherwise local.
The options from --hive-url on apply to both sides. Write --left-NAME or --right-NAME for one side alone.

Example:
  audit --key id hive:dw.orders 'mysql:select * from orders'`

type job struct {
	*cli.Command
	sides sides
	key   []string
	all   bool
	opts  audit.Options

	rejectFiles []string // of the job that made the copy
	branch      string
}

func main() {
	command, left, right := cli.NewComparison("audit", usage)
	j := &job{Command: command, sides: sides{newSide("left", left), newSide("right", right)}}
	j.Var(names{&j.key}, "key", "the `columns` that identify a row (default the whole row)")
	j.Var(names{&j.opts.Columns}, "columns", "compare only these `columns`")
	j.Var(names{&j.opts.Ignore}, "ignore", "do not compare these `columns`")
	j.Var(names{&j.opts.JSON}, "json-columns", "compare the text of these `columns` as JSON")
	j.StringToStringVar(&j.opts.Rename, "rename", nil, "pair columns whose names differ, as `left=right`")
	show := j.Int("show", 10, "print the first `N` differences of each kind")
	j.BoolVar(&j.all, "all", false, "print every difference; with --json, as JSON lines")
	j.StringVar(&j.opts.SpoolDir, "spool-dir", "", "sort the rows in this `folder` (default the system's)")
	j.StringArrayVar(&j.rejectFiles, "reject-file", nil, "excuse the rows that the job rejected, and kept in `file`")
	j.StringVar(&j.branch, "branch", "", "also excuse the rows that the job's branch of this `name` rejected")
	j.UseRejectLimit("bad-row-file")
	j.ShareOptions()
	j.ParseArgs(os.Args[1:], "LEFT RIGHT", "")

	const none = -1
	j.opts.Show = cmp.Or(*show, none)
	if j.all {
		j.opts.Show = none
	}
	for i, s := range j.sides {
		j.Check(s.parse(j.Arg(i), j.key))
	}
	j.RunComparison(j.run)
}

func (j *job) run(ctx context.Context) (*audit.Report, error) {
	if err := j.readRejectFiles(); err != nil {
		return nil, err
	}

	defer j.sides.close()
	if err := j.sides.open(ctx); err != nil {
		return nil, err
	}
	if j.DryRun {
		return nil, j.explain()
	}

	report, err := j.compare(ctx)
	if report != nil && !j.JSON() {
		j.Printf("%s", report.Details())
	}
	if report != nil && report.Same > 0 {
		j.noteAbsentCells()
	}
	return report, err
}

func (j *job) readRejectFiles() error {
	for _, path := range j.rejectFiles {
		rows, err := rejectfile.Read(path, j.branch)
		if err != nil {
			return err
		}
		j.opts.Rejected = append(j.opts.Rejected, rows...)
	}
	return nil
}

func (j *job) explain() error {
	left, right := j.sides[0], j.sides[1]
	columns, err := audit.Explain(left.rows, right.rows, j.key, &j.opts)
	if err != nil {
		return err
	}
	j.Printf("would compare %s with %s\n%s", left.description, right.description, columns)
	j.Summary = "no row was compared"
	return nil
}

func (j *job) compare(ctx context.Context) (report *audit.Report, err error) {
	out := bufio.NewWriterSize(j.Stdout, 64<<10)
	if j.all {
		j.opts.OnDifference = func(d audit.Difference) error {
			if j.JSON() {
				return json.NewEncoder(out).Encode(d)
			}
			_, err := fmt.Fprintln(out, d)
			return err
		}
	}

	inputs := slices.Concat(j.sides.localPaths(), j.rejectFiles)
	var leftOut error // it must not cost the file of bad rows, which only a run that succeeds replaces
	err = j.Move(inputs, func(reading *transfer.Options) (transfer.Stats, error) {
		j.opts.Reading = *reading
		report, err = audit.Compare(ctx, j.sides[0].rows, j.sides[1].rows, j.key, &j.opts)
		if errors.Is(err, audit.ErrRowsLeftOut) {
			leftOut, err = err, nil
		}
		return statsOf(report), err
	})
	return report, cmp.Or(err, out.Flush(), leftOut)
}

// statsOf returns the counts that every program's JSON summary has.
func statsOf(report *audit.Report) (stats transfer.Stats) {
	if report == nil {
		return stats
	}
	stats.Read = report.Excused
	stats.Skipped = report.Excused
	for _, s := range []audit.Side{report.Left, report.Right} {
		stats.Read += s.Rows + s.Skipped + s.Rejected
		stats.Skipped += s.Skipped
		stats.Rejected += s.Rejected
	}
	return stats
}
