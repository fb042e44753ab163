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

// Preset is a rule that gives each MySQL type a Hive type.
type Preset int

// The presets.
const (
	// Exact gives types that hold every value.
	Exact Preset = iota
	// Legacy is the rule of create_table.py, which loses data: int is INT; float, double and decimal are
	// DECIMAL(15,4); datetime and bigint are BIGINT; all else is STRING.
	Legacy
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

// Note tells of something that the Hive table may lose, or holds in another form.
type Note struct {
	Column string // empty for the table's comment
	Text   string
	Lossy  bool // some values do not fit
}

// String returns the column and the text.
func (n Note) String() string { return cmp.Or(n.Column, "the table") + ": " + n.Text }

func lookUp[V hivesql.Type | string](m map[string]V, name string) V {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		if strings.EqualFold(key, name) {
			return m[key]
		}
	}
	return ""
}

func renamed(names map[string]string, name string) string { return cmp.Or(lookUp(names, name), name) }

// FromMySQL returns an external table of the same name, with no database, for the caller to adjust.
func FromMySQL(src *MySQLTable, m *Mapping) (*Table, []Note, error) {
	m = cmp.Or(m, &Mapping{})
	var notes []Note
	comment := func(column, text string, limit int) string {
		portable := portableComment(text, limit)
		if portable != text {
			notes = append(notes, Note{Column: column, Text: fmt.Sprintf("its comment is put on one line of at most %d characters", limit)})
		}
		return portable
	}
	t := &Table{Name: src.Name, StoredAs: cmp.Or(m.StoredAs, Parquet), Comment: comment("", src.Comment, maxTableComment)}
	for _, c := range src.Columns {
		from := mysqltype.Parse(c.Type)
		exact, remark := exactType(from)
		preset := exact
		if m.Preset == Legacy {
			preset = cmp.Or(legacyTypes[from.Base], "string")
		}
		chosen := cmp.Or(lookUp(m.ByColumn, c.Name), lookUp(m.ByType, c.Type), lookUp(m.ByType, from.Base), preset)
		switch {
		case !holds(chosen, exact):
			notes = append(notes, Note{c.Name, fmt.Sprintf("%s cannot hold every value of %.60s, as %s does", chosen, c.Type, exact), true})
		case t.StoredAs == Avro && chosen.Base() == "timestamp" && from.Size > 3:
			notes = append(notes, Note{c.Name, "Avro keeps only milliseconds", true})
		case remark != "":
			notes = append(notes, Note{Column: c.Name, Text: remark})
		}
		t.Columns = append(t.Columns, hivesql.Column{Name: renamed(m.Rename, c.Name), Type: chosen, Comment: comment(c.Name, c.Comment, maxColumnComment)})
	}
	var problems []error
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(m.ByColumn)), slices.Sorted(maps.Keys(m.Rename))) {
		if !slices.ContainsFunc(src.Columns, func(c MySQLColumn) bool { return strings.EqualFold(c.Name, name) }) {
			problems = append(problems, fmt.Errorf("the mapping names %q, which is not a column", name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.ByType)) {
		used := slices.ContainsFunc(src.Columns, func(c MySQLColumn) bool { return strings.EqualFold(c.Type, name) })
		if !used && !mysqltype.IsPrinted(name) {
			problems = append(problems, fmt.Errorf("the mapping names the type %q: write it as SHOW COLUMNS does, such as int or tinyint(1)", name))
		}
	}
	for i := 0; m.Strict && i < len(notes); i++ {
		problems = append(problems, errors.New(notes[i].String()))
	}
	if len(problems) > 0 {
		return nil, notes, fmt.Errorf("table %s: %w", src.Name, errors.Join(problems...))
	}
	return t, notes, nil
}

var legacyTypes = map[string]hivesql.Type{
	"int": "int", "float": "decimal(15,4)", "double": "decimal(15,4)", "decimal": "decimal(15,4)", "datetime": "bigint", "bigint": "bigint",
}

func exactType(t mysqltype.Type) (_ hivesql.Type, remark string) {
	switch bits := t.IntegerBits(); {
	case bits > 0 && t.Unsigned:
		return integerOf(bits + 1), ""
	case bits > 0:
		return integerOf(bits), ""
	case t.IsText():
		return "string", ""
	case t.IsBinary() && (strings.HasSuffix(t.Base, "binary") || strings.HasSuffix(t.Base, "blob")):
		return "binary", ""
	case t.IsBinary():
		return "binary", t.Base + " is kept as MySQL's own bytes"
	}
	switch t.Base {
	case "bit":
		return integerOf(max(1, t.Size) + 1), ""
	case "year":
		return "smallint", ""
	case "float", "double", "date", "timestamp":
		return hivesql.Type(t.Base), ""
	case "datetime":
		return "timestamp", ""
	case "decimal":
		if t.Size > 38 {
			return "string", "it is kept as text, since Hive's decimals end at 38 digits"
		}
		return hivesql.Type(fmt.Sprintf("decimal(%d,%d)", t.Size, t.Scale)), ""
	case "time", "enum", "set", "json":
		return "string", ""
	}
	return "string", t.Base + " is kept as text"
}

// integerOf returns the narrowest type with this many bits, the sign included.
func integerOf(bits int) hivesql.Type {
	for i, t := range integers {
		if bits <= 8<<i {
			return hivesql.Type(t)
		}
	}
	return "decimal(20,0)"
}
