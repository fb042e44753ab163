package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

// A job is a job file with its placeholders filled.
type job struct {
	script        []hivesql.Statement
	table, delete string
	columns       []string
}

var deletion = regexp.MustCompile(`(?i)\b(?:delete|truncate)\b`) // for --dry-run; the sink looks more closely

func loadJob(c *cli.Command, file string) (*job, error) {
	keys, err := c.ReadJobFile(file, "hive_sql", "mysql_table", "mysql_columns", "mysql_delete")
	if err != nil {
		return nil, err
	}
	var j job
	var problems error // all together, so that one run names every missing parameter
	check := func(key string, err error) {
		if err != nil {
			problems = errors.Join(problems, fmt.Errorf("%s: %s: %w", file, key, err))
		}
	}
	mysql := func(key string) string {
		text, err := hivesql.RenderMySQL(keys[key], c.Params, c.Raw)
		check(key, err)
		return strings.TrimSpace(text)
	}
	j.script, err = hivesql.RenderScript(keys["hive_sql"], c.Params, c.Raw)
	if check("hive_sql", err); err == nil && len(j.script) == 0 {
		check("hive_sql", errors.New("it is missing or empty"))
	}
	if j.table, j.delete = mysql("mysql_table"), mysql("mysql_delete"); keys["mysql_table"] == "" {
		check("mysql_table", errors.New("it is missing or empty"))
	}
	if j.delete != "" && !deletion.MatchString(j.delete) {
		check("mysql_delete", errors.New("it is neither DELETE nor TRUNCATE"))
	}
	for _, s := range j.script[:max(0, len(j.script)-1)] {
		if strings.EqualFold(strings.Fields(s.SQL)[0], "select") {
			check("hive_sql", errors.New("it has more than one query, and only the last could be exported"))
		}
	}
	if list := mysql("mysql_columns"); list != "" {
		j.columns, err = mysqlsink.ParseColumns(list)
		check("mysql_columns", err)
	}
	c.WarnOfLocalPaths(file+": hive_sql", j.script)
	return &j, problems
}

// String shows what the job would do.
func (j *job) String() string {
	var b strings.Builder
	b.WriteString("-- In Hive:\n")
	for _, s := range j.script {
		b.WriteString(s.SQL + ";\n")
	}
	b.WriteString("-- In MySQL, in one transaction:\n")
	if j.delete != "" {
		b.WriteString(strings.TrimSuffix(j.delete, ";") + ";\n")
	}
	columns := "the query's columns"
	if j.columns != nil {
		columns = strings.Join(j.columns, ", ")
	}
	fmt.Fprintf(&b, "INSERT INTO %s (%s) VALUES ...;\n", j.table, columns)
	return b.String()
}
