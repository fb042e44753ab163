package ddlgen

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/mysqltype"
)

// Mapping says how a MySQL table becomes a Hive table. Nil is the exact mapping. Keys match in any letter case.
type Mapping struct {
	Preset Preset
	// StoredAs defaults to Parquet.
	StoredAs Storage
	// ByType overrides the preset for a type, in full ("tinyint(1)") or by its name ("datetime").
	ByType map[string]hivesql.Type
	// ByColumn overrides both for a column, by its name in MySQL.
	ByColumn map[string]hivesql.Type
	// Rename gives columns other names in Hive.
	Rename map[string]string
	// Strict makes any note an error.
	Strict bool
}

// avroFractionDigits is how many digits of a second's fraction Avro keeps.
const avroFractionDigits = 3

// Note tells of something that the Hive table may lose, or holds in another form.
type Note struct {
	Column string // empty for the table's comment
	Text   string
	Lossy  bool // some values do not fit
}

// String returns the column and the text.
func (n Note) String() string { return cmp.Or(n.Column, "the table") + ": " + n.Text }

// lookUp returns the value whose key is name in any letter case, or "".
// It sorts the keys so that, of several, the same one always wins.
func lookUp[V hivesql.Type | string](m map[string]V, name string) V {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		if strings.EqualFold(key, name) {
			return m[key]
		}
	}
	return ""
}

// renamed returns the name that a MySQL column has in Hive.
func renamed(names map[string]string, name string) string { return cmp.Or(lookUp(names, name), name) }

// FromMySQL returns an external table of the same name, with no database, for the caller to adjust.
func FromMySQL(src *MySQLTable, m *Mapping) (*Table, []Note, error) {
	m = cmp.Or(m, &Mapping{})
	c := tableConverter{mapping: m, storage: cmp.Or(m.StoredAs, Parquet)}

	t := &Table{Name: src.Name, StoredAs: c.storage}
	t.Comment = c.convertComment("", src.Comment, maxTableComment)
	for _, column := range src.Columns {
		t.Columns = append(t.Columns, c.convertColumn(column))
	}

	problems := m.checkKeys(src)
	if m.Strict {
		for _, note := range c.notes {
			problems = append(problems, errors.New(note.String()))
		}
	}
	if len(problems) > 0 {
		return nil, c.notes, fmt.Errorf("table %s: %w", src.Name, errors.Join(problems...))
	}
	return t, c.notes, nil
}

// A tableConverter applies a Mapping to the parts of one table, and gathers the notes.
type tableConverter struct {
	mapping *Mapping
	storage Storage
	notes   []Note
}

func (c *tableConverter) convertColumn(column MySQLColumn) hivesql.Column {
	typ := c.convertType(column)
	comment := c.convertComment(column.Name, column.Comment, maxColumnComment)
	return hivesql.Column{Name: renamed(c.mapping.Rename, column.Name), Type: typ, Comment: comment}
}

func (c *tableConverter) convertType(column MySQLColumn) hivesql.Type {
	from := mysqltype.Parse(column.Type)
	exact, remark := exactType(from)
	preset := exact
	if c.mapping.Preset == Legacy {
		preset = legacyType(from)
	}
	chosen := cmp.Or(
		lookUp(c.mapping.ByColumn, column.Name),
		lookUp(c.mapping.ByType, column.Type),
		lookUp(c.mapping.ByType, from.Base),
		preset,
	)

	switch {
	case !holds(chosen, exact):
		text := fmt.Sprintf("%s cannot hold every value of %.60s, as %s does", chosen, column.Type, exact)
		c.notes = append(c.notes, Note{Column: column.Name, Text: text, Lossy: true})
	case c.storage == Avro && chosen.Base() == "timestamp" && from.Size > avroFractionDigits:
		c.notes = append(c.notes, Note{Column: column.Name, Text: "Avro keeps only milliseconds", Lossy: true})
	case remark != "":
		c.notes = append(c.notes, Note{Column: column.Name, Text: remark})
	}
	return chosen
}

func (c *tableConverter) convertComment(column, comment string, limit int) string {
	portable := portableComment(comment, limit)
	if portable != comment {
		text := fmt.Sprintf("its comment is put on one line of at most %d characters", limit)
		c.notes = append(c.notes, Note{Column: column, Text: text})
	}
	return portable
}

// checkKeys finds the keys of the mapping that look like typing mistakes, which would silently do nothing.
func (m *Mapping) checkKeys(src *MySQLTable) problemList {
	var problems problemList

	columnNames := slices.Concat(slices.Sorted(maps.Keys(m.ByColumn)), slices.Sorted(maps.Keys(m.Rename)))
	for _, name := range columnNames {
		used := slices.ContainsFunc(src.Columns, func(c MySQLColumn) bool { return strings.EqualFold(c.Name, name) })
		if !used {
			problems.addf("the mapping names %q, which is not a column", name)
		}
	}

	// One mapping may serve many tables, so a real type need not occur in this one.
	for _, name := range slices.Sorted(maps.Keys(m.ByType)) {
		used := slices.ContainsFunc(src.Columns, func(c MySQLColumn) bool { return strings.EqualFold(c.Type, name) })
		if !used && !mysqltype.IsPrinted(name) {
			problems.addf("the mapping names the type %q: "+
				"write it as SHOW COLUMNS does, such as int or tinyint(1)", name)
		}
	}
	return problems
}
