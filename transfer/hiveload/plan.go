package hiveload

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/folder"
	"github.com/hivebridge/hivebridge/internal/hivetype"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// A target is a table that has been found fit to overwrite.
type target struct {
	Options
	hive     ddlgen.Hive
	into     string           // the table and partition, as SQL
	columns  []hivesql.Column // in the order of the files
	fieldFor []int            // for each of the table's columns

	table    *ddlgen.Table
	location string // of the table, or of the partition if that exists

	stored *hivetext.Encoder // for a table that is itself text
	line   []byte
}

func newTarget(ctx context.Context, hive ddlgen.Hive, name string, fields []string, opts Options) (*target, error) {
	table, err := ddlgen.Describe(ctx, hive, name)
	if err != nil {
		return nil, err
	}
	if err := checkStorage(table); err != nil {
		return nil, err
	}
	t := &target{Options: opts, hive: hive, table: table, location: table.Location}
	if err := t.choosePartition(name, table); err != nil {
		return nil, err
	}
	if err := t.matchColumns(table.Columns, fields); err != nil {
		return nil, err
	}
	if err := t.checkPartition(ctx, name); err != nil {
		return nil, err
	}
	if table.Text != nil {
		t.stored, err = hivetext.NewEncoder(*table.Text, t.columns)
	}
	return t, err
}

func (t *target) choosePartition(name string, table *ddlgen.Table) error {
	keys := hivetype.Schema(table.PartitionedBy)
	if len(keys) != len(t.Partition) {
		return fmt.Errorf("its partition columns are %v, and the partition given is %q", keys.Names(), t.Partition)
	}
	for key, value := range t.Partition {
		i, err := keys.Index(key)
		if err != nil {
			return fmt.Errorf("the partition: %w", err)
		}
		typ, err := hivetype.NewScalar(table.PartitionedBy[i].Type)
		if err == nil {
			_, err = typ.ParseText(value)
		}
		if err != nil {
			return fmt.Errorf("partition column %s: %w", key, err)
		}
	}
	quoted, _ := hivesql.QuoteTable(name) // Describe has checked it
	spec, err := t.Partition.Spec()
	t.into = quoted + " " + spec
	return err
}

func (t *target) matchColumns(columns []hivesql.Column, fields []string) error {
	schema := hivetype.Schema(columns)
	if fields == nil {
		fields = schema.Names()
	}
	t.fieldFor = slices.Repeat([]int{-1}, len(columns))
	for field, name := range fields {
		i, err := schema.Index(name)
		if err != nil {
			return err
		}
		if t.fieldFor[i] >= 0 {
			return fmt.Errorf("column %s is given twice", name)
		}
		t.columns, t.fieldFor[i] = append(t.columns, columns[i]), field
	}
	if i := slices.Index(t.fieldFor, -1); i >= 0 {
		return fmt.Errorf("column %s gets no value", columns[i].Name)
	}
	return nil
}

// checkPartition finds a partition that an ALTER TABLE without CASCADE has left behind, which would read as NULL.
func (t *target) checkPartition(ctx context.Context, name string) error {
	if len(t.Partition) == 0 {
		return nil
	}
	existing, err := ddlgen.DescribePartition(ctx, t.hive, name, t.Partition)
	if existing == nil {
		return err
	}
	byName := t.table.StoredAs == ddlgen.Parquet || t.table.StoredAs == ddlgen.Avro
	if t.location = existing.Location; !slices.EqualFunc(existing.Columns, t.table.Columns, func(a, b hivesql.Column) bool {
		return a.Type == b.Type && (a.Name == b.Name || !byName)
	}) {
		return fmt.Errorf("partition %v has older columns than its table: drop it, or repeat the table's ALTER for it", t.Partition)
	}
	return nil
}

// checkApart refuses to overwrite the very folder that is being loaded.
func (t *target) checkApart(dir string) error {
	location, local := strings.CutPrefix(t.location, "file:")
	if local && (folder.Contains(location, dir) || folder.Contains(dir, location)) {
		return fmt.Errorf("its location is %s, so overwriting it would delete the files in %s", t.location, dir)
	}
	return nil
}
