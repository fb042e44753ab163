package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

func (j *job) run(ctx context.Context) error {
	db, err := j.MySQL()
	if err != nil {
		return err
	}
	defer db.Close()
	names := []string{j.Params["mt"]}
	if j.Params["mt"] == "" {
		if names, err = ddlgen.ListMySQL(ctx, db, j.Params["mdb"], &j.filter); err != nil {
			return err
		}
	}
	var hive *hs2.Session
	if !j.DryRun {
		if hive, err = j.Hive(ctx); err != nil {
			return err
		}
		defer hive.Close()
	}
	counts, taken := map[string]int{}, map[string]string{}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, name := range names {
		outcome, details, err := "", []string(nil), ctx.Err()
		if other, clash := taken[strings.ToLower(name)]; clash {
			err = fmt.Errorf("%s has the same name in Hive", other)
		} else if taken[strings.ToLower(name)] = name; err == nil {
			outcome, details, err = j.table(ctx, db, hive, name)
		}
		if err != nil {
			outcome, details = "failed", strings.Split(err.Error(), "\n")
			j.Note("%s: %v", name, err)
		}
		if counts[outcome]++; !j.DryRun {
			fmt.Fprintf(out, "%s\t%s\t%s\n", name, outcome, strings.Join(details, "\n\t\t"))
		}
	}
	j.Summary = fmt.Sprintf("%d created, %d unchanged, %d altered, %d drifted, %d failed",
		counts["created"], counts["unchanged"], counts["altered"], counts["drifted"], counts["failed"])
	if j.DryRun {
		j.Summary = fmt.Sprintf("%d printed, %d failed", counts["printed"], counts["failed"])
	}
	if err := out.Flush(); err != nil {
		return err
	}
	if counts["failed"] > 0 || j.failOnDrift && counts["drifted"] > 0 {
		return errors.New(j.Summary)
	}
	if len(among(j.columnsSeen, j.mapping.ByColumn))+len(among(j.columnsSeen, j.mapping.Rename)) < len(j.mapping.ByColumn)+len(j.mapping.Rename) {
		return fmt.Errorf("%s, but a --rename or --column-type names a column that no table has", j.Summary)
	}
	return nil
}

func (j *job) table(ctx context.Context, db *sql.DB, hive *hs2.Session, name string) (outcome string, details []string, err error) {
	want, err := j.define(ctx, db, name)
	if err != nil {
		return "", nil, err
	}
	create, err := want.SQL()
	if err != nil {
		return "", nil, err
	}
	if j.DryRun {
		fmt.Printf("%s;\n\n", create)
		return "printed", nil, nil
	}
	full := want.Database + "." + want.Name
	if exists, err := ddlgen.Exists(ctx, hive, full); err != nil {
		return "", nil, err
	} else if !exists {
		return "created", nil, want.Create(ctx, hive)
	}
	have, err := ddlgen.Describe(ctx, hive, full)
	if err != nil {
		return "", nil, err
	}
	drift, err := ddlgen.Compare(want, have)
	for _, alter := range drift.Statements {
		if details = append(details, strings.NewReplacer("\n  ", " ", "\n", " ").Replace(alter)); j.apply && err == nil {
			err = hive.Exec(ctx, alter)
		}
	}
	switch details = append(details, drift.Unresolved...); {
	case len(details) == 0:
		return "unchanged", nil, err
	case j.apply && len(drift.Unresolved) == 0:
		return "altered", details, err
	}
	return "drifted", details, err
}

func (j *job) define(ctx context.Context, db *sql.DB, name string) (*ddlgen.Table, error) {
	src, err := ddlgen.ReadMySQL(ctx, db, j.Params["mdb"], name)
	if err != nil {
		return nil, err
	}
	mapping := j.mapping
	j.columnsSeen = append(j.columnsSeen, src.Columns...)
	if j.Params["mt"] == "" { // across a database, a column's options apply wherever it occurs
		mapping.ByColumn, mapping.Rename = among(src.Columns, mapping.ByColumn), among(src.Columns, mapping.Rename)
	}
	t, notes, err := ddlgen.FromMySQL(src, &mapping)
	if err != nil {
		return nil, err
	}
	for _, note := range notes {
		j.Note("warning: %s, %v", name, note)
	}
	t.Database, t.Name, t.IfNotExists, t.PartitionedBy = j.Params["hdb"], cmp.Or(j.Params["ht"], name), true, j.keys
	t.Location = strings.TrimSuffix(j.warehouse, "/") + strings.ToLower("/"+t.Database+".db/"+t.Name)
	if t.StoredAs == ddlgen.TextFile {
		t.Text = &hivetext.Format{Escape: `\`}
	}
	return t, nil
}

func among[V ~string](columns []ddlgen.MySQLColumn, byColumn map[string]V) map[string]V {
	byColumn = maps.Clone(byColumn)
	maps.DeleteFunc(byColumn, func(name string, _ V) bool {
		return !slices.ContainsFunc(columns, func(c ddlgen.MySQLColumn) bool { return strings.EqualFold(c.Name, name) })
	})
	return byColumn
}
