package ddlgen

import (
	"context"
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// Describe reads the definition of "table" or "database.table", apart from its buckets and skew.
func Describe(ctx context.Context, hive Hive, table string) (*Table, error) {
	return describe(ctx, hive, table, "")
}

// DescribePartition is [Describe] for one partition, whose columns and location can differ from its table's.
// It returns nil if the table has no such partition.
func DescribePartition(ctx context.Context, hive Hive, table string, p hivesql.Partition) (*Table, error) {
	quoted, err := hivesql.QuoteTable(table)
	if err != nil {
		return nil, err
	}
	spec, err := p.Spec()
	if err != nil {
		return nil, err
	}

	partitions, err := hive.QueryAll(ctx, "SHOW PARTITIONS "+quoted+" "+spec)
	if len(partitions) == 0 {
		return nil, err
	}
	return describe(ctx, hive, table, spec)
}

func describe(ctx context.Context, hive Hive, table, spec string) (*Table, error) {
	quoted, err := hivesql.QuoteTable(table)
	if err != nil {
		return nil, err
	}
	rows, err := hive.QueryAll(ctx, "DESCRIBE FORMATTED "+quoted+" "+spec)
	if err != nil {
		return nil, err
	}

	t := parseDescription(rows)
	if len(t.Columns) == 0 {
		return nil, fmt.Errorf("the description of %s has no columns", table)
	}
	_, t.Name, _ = sqlscan.Table(strings.ToLower(table)) // QuoteTable has checked it
	return t, nil
}
