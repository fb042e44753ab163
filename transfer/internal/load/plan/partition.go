package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/transfer"
)

// A Partition is a folder that a load changes. A table without partition columns has one, with no values.
type Partition struct {
	ID     ID
	Values hivesql.Partition
	// Existing is its description, or nil if it is new.
	Existing *ddlgen.Table
	// Rows is how many rows the load puts there.
	Rows int64
}

// IsNew reports whether the load creates the partition.
func (part *Partition) IsNew() bool { return part.Existing == nil }

// Spec returns the PARTITION clause, or "" for a whole table.
func (part *Partition) Spec() string {
	spec, _ := part.Values.Spec() // the names come from Hive, and an empty value has been refused
	return spec
}

// HasNull reports whether this is where Hive files the rows that have NULL in a partition column.
func (part *Partition) HasNull() bool {
	for _, value := range part.Values {
		if value == hivesql.NullPartition {
			return true
		}
	}
	return false
}

// Miscounted returns the error for a partition that was overwritten, and in which Hive counts so many rows.
func (part *Partition) Miscounted(counted int64) error {
	name := "it"
	if len(part.Values) > 0 {
		name = "its partition " + part.Values.String()
	}
	return fmt.Errorf("%s was overwritten with %d rows, but Hive counts %d there: "+
		"look for another writer, or for files that Hive did not replace", name, part.Rows, counted)
}

// Partitions returns those of a load that writes so many rows to each, as Hive has them now.
func (p *Plan) Partitions(ctx context.Context, hive ddlgen.Hive, rows map[ID]int64) ([]*Partition, error) {
	if p.Target != nil {
		target := *p.Target
		target.Rows = rows[target.ID]
		return []*Partition{&target}, nil
	}

	existing, err := p.listPartitions(ctx, hive)
	if err != nil {
		return nil, err
	}
	var parts []*Partition
	for _, id := range SortedIDs(rows) {
		part := &Partition{ID: id, Values: p.valuesOf(id), Rows: rows[id]}
		if err := p.find(ctx, hive, part, existing[part.Values.String()]); err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, checkTrailingSpaces(parts, existing)
}

// FindNewAgain describes those of the new partitions that another writer has created since they were looked for.
func (p *Plan) FindNewAgain(ctx context.Context, hive ddlgen.Hive, parts []*Partition) error {
	if !slices.ContainsFunc(parts, (*Partition).IsNew) {
		return nil
	}
	existing, err := p.listPartitions(ctx, hive)
	if err != nil {
		return err
	}

	for _, part := range parts {
		if !part.IsNew() {
			continue
		}
		if err := p.find(ctx, hive, part, existing[part.Values.String()]); err != nil {
			return err
		}
	}
	return nil
}

// listPartitions returns the names of the table's partitions, by the plain spelling of their values.
func (p *Plan) listPartitions(ctx context.Context, hive ddlgen.Hive) (map[string][]string, error) {
	rows, err := hive.QueryAll(ctx, "SHOW PARTITIONS "+p.QuotedTable)
	if err != nil {
		return nil, err
	}
	names := map[string][]string{}
	for _, row := range rows {
		name := row[0].Text()
		values, err := hivesql.ParsePartition(name)
		if err != nil {
			return nil, err
		}
		plain := p.plain(values).String()
		names[plain] = append(names[plain], name)
	}
	return names, nil
}

// plain returns a partition in the one spelling that all equal partitions share.
func (p *Plan) plain(values hivesql.Partition) hivesql.Partition {
	plain := hivesql.Partition{}
	for _, l := range p.levels {
		value, _ := lookUp(values, l.column.Name)
		plain[l.column.Name] = l.plain(value)
	}
	return plain
}

// find describes a partition that comes from the rows. The names are of those in Hive that have its values.
func (p *Plan) find(ctx context.Context, hive ddlgen.Hive, part *Partition, names []string) error {
	if len(names) == 0 {
		return nil
	}
	for _, name := range names {
		existing, _ := hivesql.ParsePartition(name) // listPartitions has checked it
		isOtherSpelling := func(l level) bool {
			return l.scalar.Base != "char" && existing[l.column.Name] != part.Values[l.column.Name]
		}
		if len(names) > 1 || slices.ContainsFunc(p.levels, isOtherSpelling) {
			return fmt.Errorf("its partition %s has the values of %v, but Hive would write beside it: "+
				"rename or drop it", name, part.Values)
		}
		part.Values = existing
	}
	return p.describe(ctx, hive, part)
}

func (p *Plan) describe(ctx context.Context, hive ddlgen.Hive, part *Partition) (err error) {
	part.Existing, err = ddlgen.DescribePartition(ctx, hive, p.Table, part.Values)
	if err != nil || part.IsNew() {
		return err
	}
	return p.checkExisting(part)
}

// checkExisting refuses a partition that an ALTER TABLE has left behind.
func (p *Plan) checkExisting(part *Partition) error {
	readsByName := p.Definition.StoredAs == ddlgen.Parquet || p.Definition.StoredAs == ddlgen.Avro
	sameColumn := func(a, b hivesql.Column) bool {
		return a.Type == b.Type && (a.Name == b.Name || !readsByName)
	}
	if !slices.EqualFunc(part.Existing.Columns, p.Definition.Columns, sameColumn) {
		// The new columns would read as NULL.
		return errkind.Errorf(transfer.ErrSchemaMismatch,
			"partition %v has older columns than its table, as after an ALTER TABLE without CASCADE: "+
				"run that ALTER again, with a PARTITION clause for each such partition", part.Values)
	}
	if p.Mode != Overwrite && !p.HasTableFormat(part) {
		return errkind.Errorf(transfer.ErrSchemaMismatch,
			"partition %v has another file format than its table, so its rows could be spoilt: overwrite it first",
			part.Values)
	}
	return nil
}

// HasTableFormat reports whether Hive reads the partition's files as it reads the table's.
func (p *Plan) HasTableFormat(part *Partition) bool {
	return part.IsNew() || sameFormat(part.Existing, p.Definition)
}

// checkSpelling refuses a static partition whose rows lie in one that the load would miss.
// Hive 3 takes month=01 to mean month=1, and would make that beside a month=01 which MSCK has found.
func (p *Plan) checkSpelling(ctx context.Context, hive ddlgen.Hive) error {
	if !slices.ContainsFunc(p.levels, func(l level) bool { return l.isNumber() }) {
		return nil
	}
	existing, err := p.listPartitions(ctx, hive)
	if err != nil {
		return err
	}
	reached, err := hive.QueryAll(ctx, "SHOW PARTITIONS "+p.QuotedTable+" "+p.Target.Spec())
	if err != nil {
		return err
	}

	for _, name := range existing[p.plain(p.Partition).String()] {
		if len(reached) != 1 || reached[0][0].Text() != name {
			return fmt.Errorf("its partition %s has the same values, but Hive would write beside it: give the "+
				"partition with that spelling, in a session with hive.typecheck.on.insert=false, or drop it", name)
		}
	}
	return nil
}

// Location returns the folder of a partition. For a new one, that is where Hive will put it.
func (p *Plan) Location(part *Partition) string {
	if !part.IsNew() {
		return part.Existing.Location
	}
	return p.Definition.Location + "/" + strings.Join(p.folderNames(part.Values), "/")
}

func (p *Plan) folderNames(values hivesql.Partition) []string {
	var names []string
	for _, l := range p.levels {
		value, _ := lookUp(values, l.column.Name)
		names = append(names, hivesql.Partition{l.column.Name: value}.String())
	}
	return names
}

// Overlaps reports whether two loads of one table could change the same partition.
func (p *Plan) Overlaps(other *Plan) bool {
	for _, l := range p.levels {
		theirs, isStatic := lookUp(other.Partition, l.column.Name)
		if !l.isDynamic && isStatic && l.plain(l.value) != l.plain(theirs) {
			return false
		}
	}
	return true
}
