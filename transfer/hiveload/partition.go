package hiveload

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/hivetype"
	"github.com/hivebridge/hivebridge/internal/scalar"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
)

// A partitionValue is what the target has in one partition column.
type partitionValue struct {
	column   hivesql.Column
	text     string
	isNumber bool
}

func (p *plan) choosePartition() error {
	keys := hivetype.Schema(p.definition.PartitionedBy)
	if len(keys) != len(p.partition) {
		return fmt.Errorf("its partition columns are %v, and the partition given is %q", keys.Names(), p.partition)
	}

	var conditions []string
	for _, key := range slices.Sorted(maps.Keys(p.partition)) {
		i, err := keys.Index(key)
		if err != nil {
			return fmt.Errorf("the partition: %w", err)
		}
		value, err := newPartitionValue(p.definition.PartitionedBy[i], p.partition[key])
		if err != nil {
			return fmt.Errorf("partition column %s: %w", key, err)
		}
		p.values = append(p.values, value)
		conditions = append(conditions, value.condition())
	}
	if len(conditions) > 0 {
		p.where = " WHERE " + strings.Join(conditions, " AND ")
	}

	var tableErr, specErr error
	p.quotedTable, tableErr = hivesql.QuoteTable(p.table)
	p.spec, specErr = p.partition.Spec()
	return errors.Join(tableErr, specErr)
}

func newPartitionValue(column hivesql.Column, text string) (partitionValue, error) {
	columnType, err := hivetype.NewScalar(column.Type)
	if err != nil {
		return partitionValue{}, err
	}
	_, err = columnType.ParseText(text)

	numbers := []transfer.Kind{transfer.KindInt, transfer.KindFloat, transfer.KindDecimal}
	return partitionValue{column: column, text: text, isNumber: slices.Contains(numbers, columnType.Kind)}, err
}

// condition is true of the partition's rows.
func (v partitionValue) condition() string {
	name := sqlscan.Backtick(v.column.Name)
	switch v.column.Type.Base() {
	case "string":
		return name + " = " + hivesql.Quote(v.text)
	case "char":
		// Hive 3 pads the partition's name, and then finds no char equal to it.
		return "CAST(" + name + " AS string) = " + hivesql.Quote(strings.TrimRight(v.text, " "))
	}
	// Without the cast, Hive would compare a number and a string as two doubles.
	return fmt.Sprintf("%s = CAST(%s AS %s)", name, hivesql.Quote(v.text), v.column.Type)
}

// equals reports whether a partition's name spells this value, in any way.
func (v partitionValue) equals(text string) bool {
	if !v.isNumber || text == v.text {
		return text == v.text
	}
	ours, _ := scalar.ParseNumber(v.text)
	theirs, isNumber := scalar.ParseNumber(text)
	return isNumber && ours == theirs
}

// checkSpelling refuses a target whose rows lie in a partition that the overwrite would miss.
// Hive 3 takes month=01 to mean month=1, and would make that beside a month=01 which MSCK has found.
func (p *plan) checkSpelling(ctx context.Context, hive ddlgen.Hive) error {
	if !slices.ContainsFunc(p.values, func(v partitionValue) bool { return v.isNumber }) {
		return nil
	}
	all, err := hive.QueryAll(ctx, "SHOW PARTITIONS "+p.quotedTable)
	if err != nil {
		return err
	}
	reached, err := hive.QueryAll(ctx, "SHOW PARTITIONS "+p.quotedTable+" "+p.spec)
	if err != nil {
		return err
	}

	for _, row := range all {
		name := row[0].Text()
		existing, err := hivesql.ParsePartition(name)
		if err != nil {
			return err
		}
		differs := func(v partitionValue) bool { return !v.equals(existing[v.column.Name]) }
		isReached := len(reached) == 1 && reached[0][0].Text() == name
		if !slices.ContainsFunc(p.values, differs) && !isReached {
			return fmt.Errorf("its partition %s has the same values, but Hive would write beside it: give the "+
				"partition with that spelling, in a session with hive.typecheck.on.insert=false, or drop it", name)
		}
	}
	return nil
}
