package hiveload

import (
	"context"
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/grace"
)

// try writes values to a temporary table of the target's format, and returns those that read back the same.
func (c *clockCheck) try(ctx context.Context, columnType hivesql.Type, values []string) (map[string]bool, error) {
	table := ddlgen.Table{
		Name:       temporaryName("trial"),
		Kind:       ddlgen.Temporary,
		Columns:    []hivesql.Column{{Name: "given", Type: "string"}, {Name: "kept", Type: columnType}},
		StoredAs:   c.plan.definition.StoredAs,
		Properties: formatProperties(c.plan.definition),
	}
	defer func() {
		cleanup, cancel := grace.Cleanup(ctx)
		defer cancel()
		dropTemporary(cleanup, c.hive, table.Name, c.logger)
	}()
	if err := table.Create(ctx, c.hive); err != nil {
		return nil, err
	}

	list := hivesql.Quote(strings.Join(values, ","))
	insert := fmt.Sprintf("INSERT INTO TABLE %s SELECT given, CAST(given AS %s) "+
		"FROM (SELECT explode(split(%s, ',')) AS given) list", table.Name, columnType, list)
	if _, err := c.hive.QueryAll(ctx, insert); err != nil {
		return nil, err
	}
	rows, err := c.hive.QueryAll(ctx, "SELECT given, CAST(kept AS string) FROM "+table.Name)
	if err != nil {
		return nil, err
	}

	kept := map[string]bool{}
	for _, row := range rows {
		kept[row[0].Text()] = row[0].Text() == row[1].Text()
	}
	return kept, nil
}

// formatProperties returns those of a table's properties that can change how it stores a time.
func formatProperties(table *ddlgen.Table) map[string]string {
	properties := map[string]string{}
	for key, value := range table.Properties {
		if key == timestampFormats || strings.Contains(key, "proleptic") {
			properties[key] = value
		}
	}
	return properties
}
