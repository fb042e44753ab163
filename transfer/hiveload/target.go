package hiveload

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/hivetype"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// A target is a table that has been found fit to overwrite.
type target struct {
	Options
	hive     ddlgen.Hive
	into     string           // the table and partition, as SQL
	columns  []hivesql.Column // in the order of the files
	fieldFor []int            // for each of the table's columns

	stored *hivetext.Encoder // for a table that is itself text
	line   []byte
}

func newTarget(ctx context.Context, hive ddlgen.Hive, name string, fields []string, opts Options) (*target, error) {
	table, err := ddlgen.Describe(ctx, hive, name)
	if err != nil {
		return nil, err
	}
	switch {
	case table.Kind == ddlgen.View || table.Handler != "":
		return nil, errors.New("a view, or a table with a storage handler, cannot be overwritten")
	case strings.HasSuffix(table.SerDe, ".OpenCSVSerde"):
		return nil, errors.New("OpenCSVSerde cannot store NULL or line breaks")
	case table.Properties["skip.header.line.count"]+table.Properties["skip.footer.line.count"] != "":
		return nil, errors.New("it skips lines of its files, and so would hide rows")
	}
	t := &target{Options: opts, hive: hive}
	if err := t.choosePartition(name, table); err != nil {
		return nil, err
	}
	if err := t.matchColumns(table.Columns, fields); err != nil {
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

// unstorable finds a row that Hive would break in writing it to a text table.
func (t *target) unstorable(b *transfer.Batch, i int) *transfer.RowError {
	if t.stored == nil {
		return nil
	}
	var err error
	t.line, err = t.stored.Append(t.line[:0], b.Row(i))
	bad, _ := errors.AsType[*transfer.RowError](err)
	if bad != nil {
		bad.Origin, bad.Row = b.Origin(i), b.Row(i)
	}
	return bad
}
