package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// What can become of a table.
const (
	printed   = "printed"
	created   = "created"
	unchanged = "unchanged"
	altered   = "altered"
	drifted   = "drifted"
	failed    = "failed"
)

type result struct {
	outcome string
	details []string
}

func (j *job) run(ctx context.Context) error {
	db, err := j.MySQL()
	if err != nil {
		return err
	}
	defer db.Close()
	names, err := j.tableNames(ctx, db)
	if err != nil {
		return err
	}
	var hive *hs2.Session
	if !j.DryRun {
		hive, err = j.Hive(ctx)
		if err != nil {
			return err
		}
		defer hive.Close()
	}

	counts := map[string]int{}
	out := tabwriter.NewWriter(j.Stdout, 0, 0, 2, ' ', 0)
	for i, name := range names {
		r, err := j.syncTable(ctx, db, hive, name, names[:i])
		if err != nil {
			r = result{outcome: failed, details: strings.Split(err.Error(), "\n")}
			j.Note("%s: %v", name, err)
		}
		counts[r.outcome]++
		if !j.DryRun {
			fmt.Fprintf(out, "%s\t%s\t%s\n", name, r.outcome, strings.Join(r.details, "\n\t\t"))
		}
	}

	j.Summary = j.summarize(counts)
	if err := out.Flush(); err != nil {
		return err
	}
	return j.verdict(counts)
}

func (j *job) tableNames(ctx context.Context, db *sql.DB) ([]string, error) {
	if j.isWholeDatabase() {
		return ddlgen.ListMySQL(ctx, db, j.Params["mdb"], &j.filter)
	}
	return []string{j.Params["mt"]}, nil
}

func (j *job) summarize(counts map[string]int) string {
	if j.DryRun {
		return fmt.Sprintf("%d printed, %d failed", counts[printed], counts[failed])
	}
	return fmt.Sprintf("%d created, %d unchanged, %d altered, %d drifted, %d failed",
		counts[created], counts[unchanged], counts[altered], counts[drifted], counts[failed])
}

func (j *job) verdict(counts map[string]int) error {
	if counts[failed] > 0 || (j.failOnDrift && counts[drifted] > 0) {
		return errors.New(j.Summary)
	}
	allTypesUsed := len(onlyFor(j.columnsSeen, j.mapping.ByColumn)) == len(j.mapping.ByColumn)
	allNamesUsed := len(onlyFor(j.columnsSeen, j.mapping.Rename)) == len(j.mapping.Rename)
	if !allTypesUsed || !allNamesUsed {
		return fmt.Errorf("%s, but a --rename or --column-type names a column that no table has", j.Summary)
	}
	return nil
}

// syncTable creates a table, or compares it with its source. It takes the names of the tables before it.
func (j *job) syncTable(
	ctx context.Context, db *sql.DB, hive *hs2.Session, name string, earlier []string,
) (result, error) {
	// MySQL can tell Orders from orders, and Hive cannot.
	if i := slices.IndexFunc(earlier, func(other string) bool { return strings.EqualFold(other, name) }); i >= 0 {
		return result{}, fmt.Errorf("%s has the same name in Hive", earlier[i])
	}
	if err := ctx.Err(); err != nil {
		return result{}, err
	}

	want, err := j.define(ctx, db, name)
	if err != nil {
		return result{}, err
	}
	create, err := want.SQL()
	if err != nil {
		return result{}, err
	}
	if j.DryRun {
		j.Printf("%s;\n\n", create)
		return result{outcome: printed}, nil
	}

	fullName := want.Database + "." + want.Name
	exists, err := ddlgen.Exists(ctx, hive, fullName)
	if err != nil {
		return result{}, err
	}
	if !exists {
		return result{outcome: created}, want.Create(ctx, hive)
	}
	have, err := ddlgen.Describe(ctx, hive, fullName)
	if err != nil {
		return result{}, err
	}
	return j.handleDrift(ctx, hive, want, have)
}

var onOneLine = strings.NewReplacer("\n  ", " ", "\n", " ")

func (j *job) handleDrift(ctx context.Context, hive *hs2.Session, want, have *ddlgen.Table) (result, error) {
	drift, err := ddlgen.Compare(want, have)
	if err != nil {
		return result{}, err
	}

	var details []string
	for _, alter := range drift.Statements {
		details = append(details, onOneLine.Replace(alter))
		if !j.apply {
			continue
		}
		if err := hive.Exec(ctx, alter); err != nil {
			return result{}, err
		}
	}
	details = append(details, drift.Unresolved...)

	switch {
	case len(details) == 0:
		return result{outcome: unchanged}, nil
	case j.apply && len(drift.Unresolved) == 0:
		return result{outcome: altered, details: details}, nil
	}
	return result{outcome: drifted, details: details}, nil
}

// define returns the Hive table that a MySQL table should have.
func (j *job) define(ctx context.Context, db *sql.DB, name string) (*ddlgen.Table, error) {
	source, err := ddlgen.ReadMySQL(ctx, db, j.Params["mdb"], name)
	if err != nil {
		return nil, err
	}
	j.columnsSeen = append(j.columnsSeen, source.Columns...)

	// Across a database, a column's options apply wherever it occurs.
	mapping := j.mapping
	if j.isWholeDatabase() {
		mapping.ByColumn = onlyFor(source.Columns, mapping.ByColumn)
		mapping.Rename = onlyFor(source.Columns, mapping.Rename)
	}
	table, notes, err := ddlgen.FromMySQL(source, &mapping)
	if err != nil {
		return nil, err
	}
	for _, note := range notes {
		j.Note("warning: %s, %v", name, note)
	}

	table.Database = j.Params["hdb"]
	table.Name = cmp.Or(j.Params["ht"], name)
	table.IfNotExists = true
	table.PartitionedBy = j.partitionKeys
	table.Location = strings.TrimSuffix(j.warehouse, "/") + strings.ToLower("/"+table.Database+".db/"+table.Name)
	if table.StoredAs == ddlgen.TextFile {
		table.Text = &hivetext.Format{Escape: `\`}
	}
	return table, nil
}

// onlyFor returns the entries that are about one of those columns.
func onlyFor[V ~string](columns []ddlgen.MySQLColumn, byColumn map[string]V) map[string]V {
	kept := map[string]V{}
	for name, value := range byColumn {
		if slices.ContainsFunc(columns, func(c ddlgen.MySQLColumn) bool { return strings.EqualFold(c.Name, name) }) {
			kept[name] = value
		}
	}
	return kept
}
