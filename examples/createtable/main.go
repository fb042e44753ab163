// Createtable creates Hive tables from MySQL tables, and finds their drift.
package main

import (
	"cmp"
	"os"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/hivesql"
)

const usage = `Usage: createtable -mdb DB [-mt TABLE] -hdb DB [-ht TABLE] [-p Y|N] [options]

Creates an external Hive table (-hdb, -ht) for a MySQL table (-mdb, -mt), or for each table of the database.
-p Y adds the partition columns. A table that exists is compared with its source, and changed only with --apply.
--dry-run prints the DDL, and needs no Hive.

Example:
  createtable -mdb hivebridge -mt student -hdb stage_test -p Y --dry-run`

type job struct {
	*cli.Command
	mapping       ddlgen.Mapping
	filter        ddlgen.Filter
	partitionKeys []hivesql.Column
	warehouse     string
	apply         bool
	failOnDrift   bool

	columnsSeen []ddlgen.MySQLColumn // of all tables so far
}

var (
	presets = map[string]ddlgen.Preset{"exact": ddlgen.Exact, "legacy": ddlgen.Legacy}
	formats = map[string]ddlgen.Storage{
		"parquet":  ddlgen.Parquet,
		"orc":      ddlgen.ORC,
		"avro":     ddlgen.Avro,
		"text":     ddlgen.TextFile,
		"textfile": ddlgen.TextFile,
	}
	yesOrNo = map[string]bool{"y": true, "n": false}
)

func main() {
	j := &job{Command: cli.NewJob("createtable", usage)}
	preset := j.String("mapping", "exact", "exact, or legacy: that of create_table.py, which loses data")
	keys := j.StringSlice("partition-keys", []string{"d_date", "channel_id"}, "the string `columns` that -p Y adds")
	format := j.String("format", "parquet", "parquet, orc, avro or text")
	j.StringVar(&j.warehouse, "warehouse", "/user/hive/warehouse", "tables lie in this `folder`, as DB.db/TABLE")
	j.StringSliceVar(&j.filter.Include, "include", nil, "only the tables that match `patterns` such as 'order_*'")
	j.StringSliceVar(&j.filter.Exclude, "exclude", nil, "not the tables that match these `patterns`")
	byType := j.StringArray("type", nil, "map a type, as `mysqltype=hivetype`")
	byColumn := j.StringArray("column-type", nil, "map a column, as `column=hivetype`")
	rename := j.StringArray("rename", nil, "rename a column, as `old=new`")
	j.BoolVar(&j.mapping.Strict, "strict", false, "fail a table if anything may be lost or is changed")
	j.BoolVar(&j.apply, "apply", false, "add columns, widen types and set comments where a table has drifted")
	j.BoolVar(&j.failOnDrift, "fail-on-drift", false, "exit with 1 if a table is left with drift")
	j.UseMySQL()
	j.UseHive()
	j.ParseArgs(os.Args[1:], "", "mdb mt hdb ht p")

	renamesManyTables := j.Params["ht"] != "" && j.isWholeDatabase()
	if j.Params["mdb"] == "" || j.Params["hdb"] == "" || renamesManyTables {
		j.Check(cli.Usage("-mdb and -hdb are needed, and -ht needs -mt"))
	}
	j.mapping.Preset = choose(j, "--mapping", *preset, presets)
	j.mapping.StoredAs = choose(j, "--format", *format, formats)
	if choose(j, "-p", cmp.Or(j.Params["p"], "n"), yesOrNo) {
		for _, key := range *keys {
			j.partitionKeys = append(j.partitionKeys, hivesql.Column{Name: strings.TrimSpace(key), Type: "string"})
		}
	}
	j.mapping.ByType = pairs[hivesql.Type](j, *byType)
	j.mapping.ByColumn = pairs[hivesql.Type](j, *byColumn)
	j.mapping.Rename = pairs[string](j, *rename)
	j.Run(j.run)
}

func (j *job) isWholeDatabase() bool { return j.Params["mt"] == "" }

// choose returns what an option's word stands for, in any letter case.
func choose[V comparable](j *job, option, word string, choices map[string]V) V {
	choice, ok := choices[strings.ToLower(word)]
	if !ok {
		j.Check(cli.Usage("%s cannot be %q", option, word))
	}
	return choice
}

// pairs reads arguments of the form a=b.
func pairs[V ~string](j *job, args []string) map[string]V {
	values := map[string]V{}
	for _, arg := range args {
		key, value, _ := strings.Cut(arg, "=")
		if value == "" {
			j.Check(cli.Usage("%q is not of the form a=b", arg))
		}
		values[key] = V(value)
	}
	return values
}
