package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/jsonlog"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
)

func (j *job) convertAndLoad(ctx context.Context) error {
	if j.wait && j.src == "" && !j.DryRun { // before connecting, since a server ends idle sessions
		if _, err := jsonlog.WaitForDay(ctx, j.dir()); err != nil {
			return err
		}
	}
	hive, err := j.Hive(ctx)
	if err != nil {
		return err
	}
	defer hive.Close()
	table, err := j.existingTable(ctx, hive)
	if err != nil {
		return err
	}
	opts := hiveload.Options{Partition: hivesql.Partition{j.key: j.partitionValue(table)}, AllowEmpty: j.opts.AllowEmpty}
	route := "from this machine's disk"
	if hdfs, err := j.HDFS(ctx, ""); err != nil {
		return err
	} else if hdfs != nil {
		defer hdfs.Close()
		opts.HDFS, route = hdfs, "through HDFS"
	}
	if table != nil {
		err = hiveload.Check(ctx, hive, j.table, hiveload.Files{Dir: j.dir()}, &opts)
	}
	if err == nil && j.src != "" {
		if err = j.followTable(table); err == nil {
			err = j.convertDay(ctx)
		}
	} else if err == nil && !j.wait {
		_, err = jsonlog.ReadManifest(j.dir())
	}
	if err != nil {
		return err
	}
	if j.DryRun {
		fmt.Printf("would overwrite %s %v with %s, %s\n", j.table, opts.Partition, j.dir(), route)
		return nil
	}
	j.Summary = fmt.Sprintf("%s %v, %s", j.table, opts.Partition, route)
	return j.load(ctx, hive, table, &opts)
}

func (j *job) partitionValue(table *ddlgen.Table) string {
	if table != nil && slices.ContainsFunc(table.PartitionedBy, func(c hivesql.Column) bool { return strings.HasSuffix(c.Type.Base(), "int") }) {
		return j.files.Date.Format("20060102")
	}
	return j.files.Date.Format(time.DateOnly)
}

// existingTable returns nil if there is none.
func (j *job) existingTable(ctx context.Context, hive *hs2.Session) (*ddlgen.Table, error) {
	if exists, err := ddlgen.Exists(ctx, hive, j.table); !exists {
		return nil, err
	}
	table, err := ddlgen.Describe(ctx, hive, j.table)
	if err != nil {
		return nil, err
	}
	partitions, err := hive.Partitions(ctx, j.table)
	old := j.files.Date.Format("20060102")
	if j.partitionValue(table) != old && slices.ContainsFunc(partitions, func(p hivesql.Partition) bool { return p[strings.ToLower(j.key)] == old }) {
		return nil, fmt.Errorf("%s has this day as %s=%s, so loading it would double it: drop or rename that partition", j.table, j.key, old)
	}
	return table, err
}

// followTable converts to the table's format and types, so that a line which the table cannot take is a bad line.
func (j *job) followTable(table *ddlgen.Table) error {
	if table == nil {
		j.opts.Format.Escape = `\`
		return nil
	}
	if text := table.Text; text != nil {
		given := j.opts.Format
		if j.opts.Format = *text; j.Changed("delimiter") {
			j.opts.Format.Delimiter = given.Delimiter
		}
		if text.Escape == "" {
			j.opts.Format.Escape = given.Escape
		}
		if text.Null != nil && j.opts.Missing != nil && *text.Null == *j.opts.Missing {
			j.opts.Missing = nil
		}
	}
	names := make([]string, len(j.columns))
	for i, c := range j.columns {
		names[i] = c.Name
	}
	columns, err := match(names, table)
	for i, c := range columns {
		j.columns[i].Type = c.Type
	}
	return err
}

// match finds the table's column for each field: by name, or by position, as the old job did, if no name disagrees.
func match(names []string, table *ddlgen.Table) ([]hivesql.Column, error) {
	var byName []hivesql.Column
	inPlace := true
	for field, name := range names {
		if i := slices.IndexFunc(table.Columns, func(c hivesql.Column) bool { return strings.EqualFold(c.Name, name) }); i >= 0 {
			byName, inPlace = append(byName, table.Columns[i]), inPlace && i == field
		}
	}
	switch {
	case len(names) == len(table.Columns) && len(byName) == len(names):
		return byName, nil
	case len(names) == len(table.Columns) && inPlace:
		return table.Columns, nil
	}
	return nil, fmt.Errorf("the columns %v do not match the %d of %s, by name or by position", names, len(table.Columns), table.Name)
}

func (j *job) load(ctx context.Context, hive *hs2.Session, table *ddlgen.Table, opts *hiveload.Options) error {
	day, err := jsonlog.ReadManifest(j.dir())
	if err != nil {
		return err
	}
	j.Stats = &transfer.Stats{Read: day.Rows + day.Rejected, Rejected: day.Rejected}
	if table == nil {
		table = &ddlgen.Table{IfNotExists: true, Text: &day.Format, PartitionedBy: []hivesql.Column{{Name: j.key, Type: "string"}}}
		for _, name := range day.Columns {
			table.Columns = append(table.Columns, hivesql.Column{Name: name, Type: "string"})
		}
		if err := table.SetName(j.table); err != nil {
			return err
		}
		if err := table.Create(ctx, hive); err != nil {
			return err
		}
	}
	columns, err := match(day.Columns, table)
	if err != nil {
		return err
	}
	files := hiveload.Files{Dir: j.dir(), Names: day.Files, Format: day.Format, Rows: &day.Rows}
	for _, c := range columns {
		files.Columns = append(files.Columns, c.Name)
	}
	j.Stats.Written, err = hiveload.Load(ctx, hive, j.table, files, opts)
	return err
}
