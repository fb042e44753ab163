package hs2

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
)

// Partitions lists the partitions of "table" or "database.table".
func (s *Session) Partitions(ctx context.Context, table string) ([]hivesql.Partition, error) {
	name, err := hivesql.QuoteTable(table)
	if err != nil {
		return nil, err
	}
	rows, err := s.QueryAll(ctx, "SHOW PARTITIONS "+name)
	if err != nil {
		return nil, err
	}
	partitions := make([]hivesql.Partition, len(rows))
	for i, row := range rows {
		if partitions[i], err = hivesql.ParsePartition(row[0].Text()); err != nil {
			return nil, err
		}
	}
	return partitions, nil
}

// ReadTable returns the chosen columns and partitions of "table" or "database.table". Nil chooses everything.
func (s *Session) ReadTable(ctx context.Context, table string, chosen *hivesql.Selection) (*Rows, error) {
	query, err := s.SelectSQL(ctx, table, chosen)
	if err != nil {
		return nil, err
	}
	return s.Query(ctx, query)
}

// SelectSQL returns the query that [Session.ReadTable] runs, for use inside a larger one.
func (s *Session) SelectSQL(ctx context.Context, table string, chosen *hivesql.Selection) (string, error) {
	chosen = cmp.Or(chosen, &hivesql.Selection{})
	name, err := hivesql.QuoteTable(table)
	if err != nil {
		return "", err
	}
	columns := make([]string, len(chosen.Columns))
	for i, column := range chosen.Columns {
		if columns[i], err = hivesql.QuoteName(column); err != nil {
			return "", err
		}
	}
	query := "SELECT " + cmp.Or(strings.Join(columns, ", "), "*") + " FROM " + name
	if len(chosen.Partition) == 0 && chosen.Filter == nil {
		return query, nil
	}
	all, err := s.Partitions(ctx, table)
	if err != nil {
		return "", err
	}
	kept, err := chosen.Choose(all)
	if err != nil {
		return "", fmt.Errorf("%s: %w", table, err)
	}
	wanted := []hivesql.Partition{chosen.Partition}
	if chosen.Filter != nil {
		wanted = nil
		for _, i := range kept {
			wanted = append(wanted, all[i])
		}
	}
	where, err := anyOf(wanted)
	return query + " WHERE " + where, err
}

// anyOf nests its ORs evenly, because a long chain overflows Hive's stack.
func anyOf(partitions []hivesql.Partition) (string, error) {
	if len(partitions) == 0 {
		return "1 = 0", nil
	}
	if half := len(partitions) / 2; half > 0 {
		left, leftErr := anyOf(partitions[:half])
		right, rightErr := anyOf(partitions[half:])
		return "(" + left + " OR " + right + ")", cmp.Or(leftErr, rightErr)
	}
	var terms []string
	for _, key := range slices.Sorted(maps.Keys(partitions[0])) {
		name, err := hivesql.QuoteName(key)
		if err != nil {
			return "", err
		}
		if value := partitions[0][key]; value == hivesql.NullPartition {
			// Old servers show the NULL partition of a string column under its folder's name.
			terms = append(terms, fmt.Sprintf("(%s IS NULL OR CAST(%[1]s AS STRING) = '%s')", name, value))
		} else {
			terms = append(terms, name+" = "+hivesql.Quote(value))
		}
	}
	return strings.Join(terms, " AND "), nil
}
