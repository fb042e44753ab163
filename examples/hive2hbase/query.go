package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/examples/hive2hbase/events"
	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/rowkey"
	"github.com/hivebridge/hivebridge/transfer"
)

type ordering struct {
	column     string
	descending bool
}

// parseOrder adds every other column, so that a tie has the same winner each time.
func parseOrder(terms []string) (order []ordering, err error) {
	if len(terms) == 0 {
		return nil, nil
	}
	for _, term := range slices.Concat(terms, events.Columns) {
		column, direction, _ := strings.Cut(strings.Join(strings.Fields(strings.ToLower(term)), " "), " ")
		if _, err := hivesql.QuoteName(column); err != nil || direction != "" && direction != "asc" && direction != "desc" {
			return nil, cli.Usage("--order-by takes columns, each with ASC or DESC or neither, not %q", term)
		}
		if !slices.ContainsFunc(order, func(o ordering) bool { return o.column == column }) {
			order = append(order, ordering{column, direction == "desc"})
		}
	}
	return order, nil
}

// quoted takes a name that is known to be good.
func quoted(column string) string {
	name, _ := hivesql.QuoteName(column)
	return name
}

func (j *job) orderSQL(reversed bool) string {
	terms := make([]string, len(j.order))
	for i, o := range j.order {
		if terms[i] = quoted(o.column); o.descending != reversed {
			terms[i] += " DESC"
		}
	}
	return strings.Join(terms, ", ")
}

// selectDay finds the day in whichever way the table spells it.
func (j *job) selectDay(ctx context.Context, hive *hs2.Session) (string, error) {
	partitions, err := hive.Partitions(ctx, j.table)
	if err != nil {
		return "", err
	}
	has := func(value string) bool {
		return slices.ContainsFunc(partitions, func(p hivesql.Partition) bool { return p[strings.ToLower(j.partitionKey)] == value })
	}
	value, dashed := j.day.Format("20060102"), j.day.Format(time.DateOnly)
	if has(value) && has(dashed) {
		return "", fmt.Errorf("%s has the day twice, as %s and as %s", j.table, value, dashed)
	} else if has(dashed) {
		value = dashed
	}
	chosen := &hivesql.Selection{Columns: events.Columns, Partition: hivesql.Partition{j.partitionKey: value}}
	if j.order != nil {
		chosen.Columns = nil
		for _, o := range j.order {
			chosen.Columns = append(chosen.Columns, o.column)
		}
	}
	return hive.SelectSQL(ctx, j.table, chosen)
}

// cleaned is events.Clean for one column, in HiveQL.
func cleaned(column string) string {
	return fmt.Sprintf("if(%s, 'null', CAST(%s AS STRING))", rowkey.BlankSQL(quoted(column)), quoted(column))
}

func (j *job) keyParts() (parts []string) {
	for _, column := range j.mapping.Key.Columns {
		parts = append(parts, cleaned(column))
	}
	return parts
}

// inOrder sorts within each key only, since ORDER BY would pass all rows through one reducer.
func (j *job) inOrder(query string) string {
	if j.order == nil {
		return query
	}
	return fmt.Sprintf("SELECT * FROM (%s) events\nDISTRIBUTE BY %s\nSORT BY %s", query, strings.Join(j.keyParts(), ", "), j.orderSQL(false))
}

// insert has Hive write the rows, through an external table that exists only for this.
func (j *job) insert(ctx context.Context, hive *hs2.Session, query string) error {
	table, err := ddlgen.FromHBase("hivebridge_"+strings.ToLower(rand.Text()), j.hbaseTable, j.mapping)
	if err != nil {
		return err
	}
	key, err := j.mapping.Key.Salter.SQL(j.keyParts()...)
	if err != nil {
		return err
	}
	terms := []string{key}
	for _, cell := range j.mapping.Cells {
		terms = append(terms, cleaned(cell.Column))
	}
	noDevice := rowkey.BlankSQL(quoted("deviceId"))
	from := fmt.Sprintf("(%s) events WHERE NOT %s", query, noDevice)
	if j.order != nil { // tasks write side by side, so only the winner may be written
		from = fmt.Sprintf("(SELECT *, row_number() OVER (PARTITION BY %s ORDER BY %s) AS place FROM %s) ranked WHERE place = 1",
			strings.Join(j.keyParts(), ", "), j.orderSQL(true), from)
	}
	insert := fmt.Sprintf("INSERT INTO TABLE %s SELECT\n  %s\nFROM %s", table.Name, strings.Join(terms, ",\n  "), from)
	if j.DryRun {
		create, err := table.SQL()
		fmt.Printf("%s;\n%s;\nDROP TABLE %s;\n", create, insert, table.Name)
		return err
	}
	counts, err := hive.QueryAll(ctx, fmt.Sprintf("SELECT count(if(%s, NULL, 1)), count(if(%[1]s, 1, NULL)) FROM (%s) events", noDevice, query))
	if err != nil {
		return err
	}
	if err := table.Create(ctx, hive); err != nil {
		return err
	}
	defer func() {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		if err := hive.Exec(cleanup, "DROP TABLE "+table.Name); err != nil {
			j.Note("warning: the external table %s is left, and is safe to drop: %v", table.Name, err)
		}
	}()
	if err := hive.Exec(ctx, insert); err != nil {
		return fmt.Errorf("%w (some rows may be written; with --in-cluster a key must be ASCII, with | only in its last part)", err)
	}
	kept, _ := counts[0][0].Int64()
	skipped, _ := counts[0][1].Int64()
	j.Summary, j.Stats = j.hbaseTable+", in the cluster", &transfer.Stats{Read: kept + skipped, Written: kept, Skipped: skipped}
	return nil
}
