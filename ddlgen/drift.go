package ddlgen

import (
	"fmt"
	"slices"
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
	c := comparison{want: want, have: have, alter: "ALTER TABLE " + want.quotedName() + " "}
	if len(have.PartitionedBy) > 0 {
		c.cascade = " CASCADE"
	}
	if have.Kind == View || have.Handler != "" {
		c.report("it is a view, or has a storage handler")
		return c.Drift, nil
	}
	c.compareShared()
	c.compareMembers()
	if a, b := partitioning(want), partitioning(have); a != b {
		c.report("it is partitioned by (%s), not (%s)", b, a)
	}
	if want.StoredAs != "" && want.StoredAs != have.StoredAs {
		c.report("it is not stored as %s", want.StoredAs)
	}
	if !sameComment(want.Comment, have.Comment) {
		c.Statements = append(c.Statements, c.alter+"SET TBLPROPERTIES ('comment' = "+hivesql.Quote(want.Comment)+")")
	}
	return c.Drift, nil
}

type comparison struct {
	Drift
	want, have     *Table
	alter, cascade string
}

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

func (c *comparison) compareShared() {
	for _, wanted := range c.want.Columns {
		i := find(c.have.Columns, wanted.Name)
		if i < 0 {
			continue
		}
		old := c.have.Columns[i]
		changed := old
		switch {
		case sameType(wanted.Type, old.Type), c.have.StoredAs == Avro && old.Type == "int" && widens(old.Type, wanted.Type): // Avro has no smaller one
		case widens(wanted.Type, old.Type):
			changed.Type = wanted.Type
		default:
			c.report("column %s is %s, and changing it to %s could lose or misread values", old.Name, old.Type, wanted.Type)
			continue
		}
		if !sameComment(wanted.Comment, old.Comment) {
			changed.Comment = wanted.Comment
		}
		if changed != old {
			c.Statements = append(c.Statements, c.alter+"CHANGE COLUMN "+quotedColumn(old.Name)+" "+columnSQL(changed)+c.cascade)
		}
	}
}

func (c *comparison) compareMembers() {
	added := slices.DeleteFunc(slices.Clone(c.want.Columns), func(col hivesql.Column) bool {
		return find(c.have.Columns, col.Name) >= 0 || find(c.have.PartitionedBy, col.Name) >= 0
	})
	gone, moved := false, false
	for i, old := range c.have.Columns {
		if position := find(c.want.Columns, old.Name); position < 0 {
			c.report("column %s is only in Hive", old.Name)
			gone = true
		} else if position != i {
			moved = true
		}
	}
	switch {
	case gone:
		for _, col := range added {
			c.report("column %s is new, or is an old one under another name", col.Name)
		}
	case moved && c.have.Text != nil:
		c.report("its columns are in another order, and text files are read by position")
	case len(added) > 0:
		c.Statements = append(c.Statements, c.alter+"ADD COLUMNS "+columnList(added)+c.cascade)
	}
}
