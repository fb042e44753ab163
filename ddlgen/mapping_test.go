package ddlgen_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/live"
)

// columns reads "a int; b string a comment".
func columns(text string) (parsed []hivesql.Column) {
	for part := range strings.SplitSeq(text, "; ") {
		name, rest, _ := strings.Cut(part, " ")
		typ, comment, _ := strings.Cut(rest, " ")
		parsed = append(parsed, hivesql.Column{Name: name, Type: hivesql.Type(typ), Comment: comment})
	}
	return parsed
}

func TestPresetsAndTheirNotes(t *testing.T) {
	// Each MySQL type has its exact type, then its legacy type. A ! marks a loss, and a * another note.
	for mysql, want := range map[string]string{
		"tinyint(1)":         "tinyint string",
		"tinyint unsigned":   "smallint string",
		"mediumint unsigned": "int string",
		"int(11)":            "int int",
		"int unsigned":       "bigint int!",
		"bigint unsigned":    "decimal(20,0) bigint!",
		"decimal(10,2)":      "decimal(10,2) decimal(15,4)",
		"decimal(65,30)":     "string* decimal(15,4)!",
		"double":             "double decimal(15,4)!",
		"bit(8)":             "smallint string",
		"bit(64)":            "decimal(20,0) string",
		"year":               "smallint string",
		"time(6)":            "string string",
		"datetime(6)":        "timestamp bigint!",
		"longblob":           "binary string!",
		"point":              "binary* string!",
		"inet6":              "string* string*",
	} {
		var got []string
		for _, preset := range []ddlgen.Preset{ddlgen.Exact, ddlgen.Legacy} {
			src := &ddlgen.MySQLTable{Name: "t", Columns: []ddlgen.MySQLColumn{{Name: "v", Type: mysql}}}
			table, notes, err := ddlgen.FromMySQL(src, &ddlgen.Mapping{Preset: preset})
			live.Must(t, err)

			text := string(table.Columns[0].Type)
			for _, n := range notes {
				if n.Lossy {
					text += "!"
				} else {
					text += "*"
				}
			}
			got = append(got, text)

			_, _, err = ddlgen.FromMySQL(src, &ddlgen.Mapping{Preset: preset, Strict: true})
			if (err != nil) != (notes != nil) {
				t.Errorf("%s, strictly: %v", mysql, err)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gave %v", mysql, got)
		}
	}
}

func TestOverridesAndRenames(t *testing.T) {
	src := &ddlgen.MySQLTable{Name: "t", Columns: []ddlgen.MySQLColumn{
		{Name: "a.b", Type: "tinyint(1)", Comment: "x\ny"},
		{Name: "B", Type: "tinyint(1)"},
		{Name: "c", Type: "tinyint(4)"},
	}}
	mapping := &ddlgen.Mapping{
		ByType:   map[string]hivesql.Type{"TINYINT(1)": "boolean", "tinyint": "int"},
		ByColumn: map[string]hivesql.Type{"b": "bigint"},
		Rename:   map[string]string{"a.b": "a"},
	}
	table, notes, err := ddlgen.FromMySQL(src, mapping)
	live.Must(t, err)
	if diff := cmp.Diff(columns("a boolean x y; B bigint; c int"), table.Columns); diff != "" || len(notes) != 2 {
		t.Error(diff, notes)
	}

	mapping.Rename["typo"] = "d"
	_, _, err = ddlgen.FromMySQL(src, mapping)
	live.WantError(t, err, `"typo"`)
}

func TestAnOverrideThatCouldMatchNoTypeIsRefused(t *testing.T) {
	src := &ddlgen.MySQLTable{Name: "t", Columns: []ddlgen.MySQLColumn{{Name: "a", Type: "novelty"}}}
	for name, refused := range map[string]bool{
		"DateTime":        false,
		"bigint unsigned": false,
		"novelty":         false,
		"datetme":         true,
		"boolean":         true,
		"":                true,
	} {
		_, _, err := ddlgen.FromMySQL(src, &ddlgen.Mapping{ByType: map[string]hivesql.Type{name: "string"}})
		if (err != nil) != refused {
			t.Errorf("%q gave %v", name, err)
		}
	}
}
