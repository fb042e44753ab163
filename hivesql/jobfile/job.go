package jobfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// Job is a job file with its placeholders filled.
type Job struct {
	// Setup runs before Query, in the same Hive session.
	Setup []hivesql.Statement
	Query hivesql.Statement

	// Table is the MySQL table. Columns, if not nil, names its column for each of the query's.
	Table   string
	Columns []string
	// Delete, if not empty, runs in the transaction that writes the rows.
	Delete string
}

var (
	errMissing = errors.New("it is missing or empty")
	// deletion is a first check, for a dry run. The sink looks more closely.
	deletion = regexp.MustCompile(`(?i)\b(?:delete|truncate)\b`)
)

// Job fills the placeholders. It reports all problems together, so that one run names every missing value.
func (f *File) Job(values ...hivesql.Values) (*Job, error) {
	var problems []error
	check := func(key string, err error) {
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", key, err))
		}
	}
	renderMySQL := func(key string) string {
		text, err := hivesql.RenderMySQL(f.values[key], values...)
		check(key, err)
		return strings.TrimSpace(text)
	}

	j := &Job{}
	check(hiveSQL, j.setScript(f.values[hiveSQL], values))

	j.Table = renderMySQL(mysqlTable)
	if f.values[mysqlTable] == "" {
		check(mysqlTable, errMissing)
	}
	j.Delete = renderMySQL(mysqlDelete)
	if j.Delete != "" && !deletion.MatchString(j.Delete) {
		check(mysqlDelete, errors.New("it is neither DELETE nor TRUNCATE"))
	}
	if list := renderMySQL(mysqlColumns); list != "" {
		columns, err := sqlscan.Names(list, ",")
		check(mysqlColumns, err)
		j.Columns = columns
	}

	if problems != nil {
		return nil, errors.Join(problems...)
	}
	return j, nil
}

func (j *Job) setScript(template string, values []hivesql.Values) error {
	script, err := hivesql.RenderScript(template, values...)
	if err != nil {
		return err
	}
	if len(script) == 0 {
		return errMissing
	}
	j.Setup = script[:len(script)-1]
	j.Query = script[len(script)-1]

	for _, statement := range j.Setup {
		if strings.EqualFold(strings.Fields(statement.SQL)[0], "select") {
			return errors.New("it has more than one query, and only the last could be exported")
		}
	}
	return nil
}

// String shows what the job would do.
func (j *Job) String() string {
	var text strings.Builder
	text.WriteString("-- In Hive:\n")
	for _, statement := range j.Setup {
		text.WriteString(statement.SQL + ";\n")
	}
	text.WriteString(j.Query.SQL + ";\n")

	text.WriteString("-- In MySQL, in one transaction:\n")
	if j.Delete != "" {
		text.WriteString(strings.TrimSuffix(j.Delete, ";") + ";\n")
	}
	columns := "the query's columns"
	if j.Columns != nil {
		columns = strings.Join(j.Columns, ", ")
	}
	fmt.Fprintf(&text, "INSERT INTO %s (%s) VALUES ...;\n", j.Table, columns)
	return text.String()
}
