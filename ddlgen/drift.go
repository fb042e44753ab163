package ddlgen

import (
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
)

// Drift is how an existing table differs from the one that is wanted.
type Drift struct {
	// Statements add columns, widen types and set comments. They lose nothing, and reach every partition.
	Statements []string
	// Unresolved describes what would be destructive or is ambiguous, for a person to decide.
	Unresolved []string
}

// Compare finds the drift from have, which [Describe] gives, to want. A comment that only Hive has is kept.
func Compare(want, have *Table) (Drift, error) {
	if _, err := want.SQL(); err != nil {
		return Drift{}, err
	}

	c := comparison{want: want, have: have}
	if have.Kind == View || have.Handler != "" {
		c.report("it is a view, or has a storage handler")
		return c.Drift, nil
	}

	c.compareSharedColumns()
	c.compareColumnLists()
	if partitioning(have) != partitioning(want) {
		c.report("it is partitioned by (%s), not (%s)", partitioning(have), partitioning(want))
	}
	c.compareStorage()
	if !sameComment(want.Comment, have.Comment) {
		c.alter("SET TBLPROPERTIES ('comment' = " + hivesql.Quote(want.Comment) + ")")
	}
	return c.Drift, nil
}

// A comparison gathers the Drift between two tables.
type comparison struct {
	Drift
	want, have *Table
}

// alter adds an ALTER TABLE statement.
func (c *comparison) alter(clause string) {
	c.Statements = append(c.Statements, "ALTER TABLE "+c.want.quotedName()+" "+clause)
}

// alterColumns adds an ALTER TABLE statement that also reaches the partitions that exist.
func (c *comparison) alterColumns(clause string) {
	if len(c.have.PartitionedBy) > 0 {
		clause += " CASCADE"
	}
	c.alter(clause)
}

// report adds a difference that a person must resolve.
func (c *comparison) report(format string, args ...any) {
	c.Unresolved = append(c.Unresolved, fmt.Sprintf(format, args...))
}

// sameComment allows for DESCRIBE, which pads comments, and escapes them on some servers only.
func sameComment(want, have string) bool {
	want = strings.TrimRight(want, " ")
	return want == "" || want == have || unescapeJava(want) == have
}

func partitioning(t *Table) string {
	var parts []string
	for _, c := range t.PartitionedBy {
		parts = append(parts, strings.ToLower(c.Name)+" "+c.Type.Base())
	}
	return strings.Join(parts, ", ")
}

// compareSharedColumns compares the types and comments of the columns that both tables have.
func (c *comparison) compareSharedColumns() {
	for _, wanted := range c.want.Columns {
		if i := columnIndex(c.have.Columns, wanted.Name); i >= 0 {
			c.compareColumn(wanted, c.have.Columns[i])
		}
	}
}

func (c *comparison) compareColumn(wanted, old hivesql.Column) {
	// Avro has no integer smaller than int, so a tinyint or smallint is described as one.
	widenedByAvro := c.have.StoredAs == Avro && old.Type == "int" && widens(old.Type, wanted.Type)

	changed := old
	if !sameType(wanted.Type, old.Type) && !widenedByAvro {
		if !widens(wanted.Type, old.Type) {
			c.report("column %s is %s, and changing it to %s could lose or misread values",
				old.Name, old.Type, wanted.Type)
			return
		}
		changed.Type = wanted.Type
	}
	if !sameComment(wanted.Comment, old.Comment) {
		changed.Comment = wanted.Comment
	}

	if changed != old {
		c.alterColumns("CHANGE COLUMN " + quotedColumn(old.Name) + " " + columnSQL(changed))
	}
}

// compareColumnLists finds the columns that were added, removed or moved.
func (c *comparison) compareColumnLists() {
	var added []hivesql.Column
	for _, wanted := range c.want.Columns {
		if !hasColumn(c.have.Columns, wanted.Name) && !hasColumn(c.have.PartitionedBy, wanted.Name) {
			added = append(added, wanted)
		}
	}

	var removed, moved bool
	for i, old := range c.have.Columns {
		position := columnIndex(c.want.Columns, old.Name)
		if position < 0 {
			c.report("column %s is only in Hive", old.Name)
			removed = true
		} else if position != i {
			moved = true
		}
	}

	switch {
	case removed:
		for _, column := range added {
			c.report("column %s is new, or is an old one under another name", column.Name)
		}
	case moved && c.have.Text != nil:
		c.report("its columns are in another order, and text files are read by position")
	case len(added) > 0:
		c.alterColumns("ADD COLUMNS " + columnList(added))
	}
}
