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
	if err := checkSession(ctx, hive); err != nil {
		return nil, err
	}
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

// checkSession refuses the settings under which Hive would not take our names, or would describe a table wrongly.
func checkSession(ctx context.Context, hive Hive) error {
	for _, setting := range []struct{ name, bad, good string }{
		{"hive.support.quoted.identifiers", "none", "column"},
		{"hive.display.partition.cols.separately", "false", "true"},
		{"hive.ddl.output.format", "json", "text"},
	} {
		// If this fails because the session is lost, so does the DESCRIBE that follows.
		shown, _ := hive.QueryAll(ctx, "SET "+setting.name)
		if len(shown) == 1 && strings.EqualFold(shown[0][0].Text(), setting.name+"="+setting.bad) {
			return fmt.Errorf("a table cannot be described while %s is %s: first run SET %[1]s=%[3]s",
				setting.name, setting.bad, setting.good)
		}
	}
	return nil
}
