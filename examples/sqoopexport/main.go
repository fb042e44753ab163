// Sqoopexport takes the place of `sqoop export`, and is all or nothing.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

const usage = `Usage: sqoopexport --connect jdbc:mysql://HOST/DB --table TABLE --export-dir DIR [options]

Exports delimited text to MySQL in one transaction. It takes the arguments of sqoop export, --options-file and -P
among them. Those that only tune Sqoop (-m, -D, --batch, --staging-table and the like) are accepted.
A path with no scheme is on HDFS if one is configured. With none, or with file://, it is local.

Example:
  sqoopexport --connect jdbc:mysql://127.0.0.1:21000/hivebridge --username root --table rpt_sale_daily \
    --export-dir "file://$PWD/examples/sqoopexport/sample" --input-fields-terminated-by '\t' --input-null-non-string '\\N'`

type job struct {
	*cli.Command
	opts    *mysqlsink.Options
	dirs    []string
	remotes map[string]remote
}

func main() {
	j := &job{Command: cli.NewJob("sqoopexport", usage), remotes: map[string]remote{}}
	j.defineSqoopOptions()
	j.opts = j.UseSink()
	j.BoolVar(&j.opts.AllowUnsafeKey, "allow-unsafe-key", false, "accept an --update-key that is not the table's only unique index")
	j.BoolVar(&j.opts.AllowEmpty, "allow-empty", false, "accept an export folder with no data file")
	j.UseRejects()
	j.UseHDFS()
	j.UseMySQL()
	args, err := j.translate(os.Args[1:])
	j.Check(err)
	j.ParseArgs(args, "", "")
	if j.option("table") == "" || len(j.dirs) == 0 {
		j.Check(cli.Usage("--table and --export-dir are needed"))
	}
	j.Check(j.prompt())
	j.Run(j.run)
}

func (j *job) option(name string) string { return j.Lookup(name).Value.String() }

func (j *job) run(ctx context.Context) error {
	format, err := j.format()
	if err != nil {
		return err
	}
	db, err := j.connect(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	table := j.option("table")
	if !strings.ContainsAny(table, "`.") { // Sqoop quotes it
		table = "`" + table + "`"
	}
	schema, err := mysqlsink.Schema(ctx, db, table)
	if err == nil {
		schema, err = chooseColumns(schema, j.option("columns"))
	}
	if err != nil {
		return err
	}
	sink, verb, err := j.sink(ctx, db, table, schema)
	if err != nil {
		return err
	}
	src, where, err := j.source(ctx, format, schema)
	if err != nil {
		return err
	}
	j.Summary = fmt.Sprintf("%s %s from %s", verb, j.option("table"), where)
	if j.DryRun {
		fmt.Printf("would %s, with the columns %s\n", j.Summary, strings.Join(schema.Names(), ", "))
		return src.Close()
	}
	return j.Copy(ctx, sink, src)
}

func chooseColumns(all transfer.Schema, list string) (chosen transfer.Schema, err error) {
	if list == "" {
		return all, nil
	}
	for _, name := range names(list) {
		i, indexErr := all.Index(name)
		if err = cmp.Or(err, indexErr); err == nil {
			chosen = append(chosen, all[i])
		}
	}
	return chosen, err
}

func names(list string) (found []string) {
	for name := range strings.SplitSeq(list, ",") {
		found = append(found, strings.Trim(name, " \t\r\n`"))
	}
	return found
}
