package clock

import (
	"context"
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/grace"
	"github.com/hivebridge/hivebridge/internal/hivesession"
)

// InsertTrial has Hive itself write the values, in the format of the target.
func InsertTrial(s *hivesession.Session, target *ddlgen.Table) Trial {
	return func(ctx context.Context, columnType hivesql.Type, values []string) (map[string]bool, error) {
		insert := func(table string) error {
			list := hivesql.Quote(strings.Join(values, ","))
			return s.Exec(ctx, fmt.Sprintf("INSERT INTO TABLE %s SELECT given, CAST(given AS %s) "+
				"FROM (SELECT explode(split(%s, ',')) AS given) list", table, columnType, list))
		}
		return Try(ctx, s, TrialTable(target, columnType), insert)
	}
}

// TrialTable defines a temporary table that stores times as the target does. Each row has a value's text beside it.
func TrialTable(target *ddlgen.Table, columnType hivesql.Type) ddlgen.Table {
	properties := map[string]string{}
	for key, value := range target.Properties {
		if key == timestampFormats || strings.Contains(key, "proleptic") {
			properties[key] = value
		}
	}
	return ddlgen.Table{
		Name:       hivesession.TemporaryName("trial"),
		Kind:       ddlgen.Temporary,
		Columns:    []hivesql.Column{{Name: "given", Type: "string"}, {Name: "kept", Type: columnType}},
		StoredAs:   target.StoredAs,
		Properties: properties,
	}
}

// Try creates a table from TrialTable, has it filled, and returns the values that read back the same.
func Try(
	ctx context.Context, s *hivesession.Session, table ddlgen.Table, fill func(table string) error,
) (map[string]bool, error) {
	defer func() {
		cleanup, cancel := grace.Cleanup(ctx)
		defer cancel()
		s.DropTemporary(cleanup, table.Name)
	}()
	if err := table.Create(ctx, s); err != nil {
		return nil, err
	}
	if err := fill(table.Name); err != nil {
		return nil, err
	}
	rows, err := s.QueryAll(ctx, "SELECT given, CAST(kept AS string) FROM "+table.Name)
	if err != nil {
		return nil, err
	}

	kept := map[string]bool{}
	for _, row := range rows {
		kept[row[0].Text()] = row[0].Text() == row[1].Text()
	}
	return kept, nil
}
