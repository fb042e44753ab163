package ddlgen_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// columns reads "a int; b string".
func columns(text string) (parsed []hivesql.Column) {
	for part := range strings.SplitSeq(text, "; ") {
		fields := append(strings.SplitN(part, " ", 3), "")
		parsed = append(parsed, hivesql.Column{Name: fields[0], Type: hivesql.Type(fields[1]), Comment: fields[2]})
	}
	return parsed
}

func TestPresetsAndTheirNotes(t *testing.T) {
	for mysql, want := range map[string]string{ // exact, then legacy; ! marks a loss, and * another note
		"tinyint(1)": "tinyint string", "tinyint unsigned": "smallint string", "mediumint unsigned": "int string",
		"int(11)": "int int", "int unsigned": "bigint int!", "bigint unsigned": "decimal(20,0) bigint!",
		"decimal(10,2)": "decimal(10,2) decimal(15,4)", "decimal(65,30)": "string* decimal(15,4)!", "double": "double decimal(15,4)!",
		"bit(8)": "smallint string", "bit(64)": "decimal(20,0) string", "year": "smallint string", "time(6)": "string string",
		"datetime(6)": "timestamp bigint!", "longblob": "binary string!", "point": "binary* string!", "inet6": "string* string*",
	} {
		var got []string
		for _, preset := range []ddlgen.Preset{ddlgen.Exact, ddlgen.Legacy} {
			src := &ddlgen.MySQLTable{Name: "t", Columns: []ddlgen.MySQLColumn{{Name: "v", Type: mysql}}}
			table, notes, err := ddlgen.FromMySQL(src, &ddlgen.Mapping{Preset: preset})
			live.Must(t, err)
			text := string(table.Columns[0].Type)
			for _, n := range notes {
				text += map[bool]string{true: "!", false: "*"}[n.Lossy]
			}
			if _, _, err := ddlgen.FromMySQL(src, &ddlgen.Mapping{Preset: preset, Strict: true}); (err != nil) != (notes != nil) {
				t.Errorf("%s, strictly: %v", mysql, err)
			}
			got = append(got, text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gave %v", mysql, got)
		}
	}
}

func TestOverridesAndRenames(t *testing.T) {
	src := &ddlgen.MySQLTable{Name: "t", Columns: []ddlgen.MySQLColumn{{"a.b", "tinyint(1)", "x\ny"}, {"B", "tinyint(1)", ""}, {"c", "tinyint(4)", ""}}}
	mapping := &ddlgen.Mapping{
		ByType: map[string]hivesql.Type{"TINYINT(1)": "boolean", "tinyint": "int"}, ByColumn: map[string]hivesql.Type{"b": "bigint"}, Rename: map[string]string{"a.b": "a"},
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

func TestWhatHiveCannotTakeIsCaughtFirst(t *testing.T) {
	one := columns("a int")
	for want, table := range map[string]ddlgen.Table{
		"ASCII letters":          {Name: "a-b", Columns: one},
		`"a" and "A" have one`:   {Name: "t", Columns: columns("a int; A int")},
		`"a" and "a" have one`:   {Name: "t", Columns: one, PartitionedBy: one},
		"cannot hold . :":        {Name: "t", Columns: columns("a.b int")},
		"Hive would expand":      {Name: "t", Columns: columns("${a} int")},
		"in Parquet":             {Name: "t", Columns: []hivesql.Column{{Name: "a b", Type: "int"}}, StoredAs: ddlgen.Parquet},
		"is not a Hive type":     {Name: "t", Columns: columns("a int)--")},
		"over 256 characters":    {Name: "t", Columns: columns("a int " + strings.Repeat("数", 257))},
		"just one of Columns":    {Name: "t", Columns: one, Like: "u"},
		"not among its Columns":  {Name: "t", Columns: one, Buckets: &ddlgen.Buckets{Columns: []string{"b"}, Count: 2}},
		"a value for each":       {Name: "t", Columns: one, Skew: &ddlgen.Skew{Columns: []string{"a"}, Values: [][]string{{"1", "2"}}}},
		"a Handler allows no":    {Name: "t", Columns: one, Handler: "h", Location: "/x"},
		"is not one byte":        {Name: "t", Columns: one, Text: &hivetext.Format{Delimiter: "||"}},
		"is not a file format":   {Name: "t", Columns: one, StoredAs: "ORC; DROP"},
		"must be Managed or Tem": {Name: "t", AsSelect: "SELECT 1"},
	} {
		_, err := table.SQL()
		live.WantError(t, err, want)
	}
}

func TestDriftAppliesOnlyWhatIsSafe(t *testing.T) {
	for _, c := range []struct {
		have, want string
		text       bool
		statements []string
		unresolved int
	}{
		{"a int kept", "A integer", false, nil, 0},
		{"a int kept; b decimal(5,2)", "a bigint; b decimal(9,2) new", false, []string{"CHANGE COLUMN `a` `a` BIGINT COMMENT 'kept'", "CHANGE COLUMN `b` `b` DECIMAL(9,2) COMMENT 'new'"}, 0},
		{"a int", "b int; a int", false, []string{"ADD COLUMNS (\n  `b` INT\n)"}, 0},
		{"a int", "b int; a int", true, nil, 1},
		{"a int; b int", "a int; c int", false, nil, 2},
		{"a bigint; b float; c int; d decimal(5,2)", "a int; b double; c string; d decimal(6,3)", false, nil, 4},
	} {
		have := &ddlgen.Table{Name: "t", Columns: columns(c.have)}
		if c.text {
			have.Text = &hivetext.Format{}
		}
		drift, err := ddlgen.Compare(&ddlgen.Table{Name: "t", Columns: columns(c.want)}, have)
		for i, s := range drift.Statements {
			drift.Statements[i] = strings.TrimPrefix(s, "ALTER TABLE `t` ")
		}
		if err != nil || !cmp.Equal(c.statements, drift.Statements) || len(drift.Unresolved) != c.unresolved {
			t.Errorf("%s to %s: %q, %v", c.have, c.want, drift, err)
		}
	}
}

func checkOneStatement(t *testing.T, name, comment string) {
	table, _, err := ddlgen.FromMySQL(&ddlgen.MySQLTable{Name: "t", Comment: comment, Columns: []ddlgen.MySQLColumn{{name, "int", comment}}}, nil)
	live.Must(t, err)
	table.Location, table.Properties = strings.ToValidUTF8(comment, ""), map[string]string{"k": table.Comment}
	sql, err := table.SQL()
	if err != nil && strings.Contains(err.Error(), "rename it") {
		return
	}
	if statements, splitErr := hivesql.Split(sql); len(statements) != 1 || statements[0].SQL != sql || strings.Contains(sql, "${") {
		t.Fatalf("%q and %q gave %s, %v, %v", name, comment, sql, err, splitErr)
	}
}

func TestRandomNamesAndCommentsStayText(t *testing.T) {
	texts := sample.Strings(9, 1001)
	for i := range 1000 {
		checkOneStatement(t, texts[i], texts[i+1])
	}
}

func FuzzDDL(f *testing.F) {
	f.Add("a`b", `数量 "a" 'b'; \`)
	f.Fuzz(checkOneStatement)
}

func TestAnOverrideThatCouldMatchNoTypeIsRefused(t *testing.T) {
	src := &ddlgen.MySQLTable{Name: "t", Columns: []ddlgen.MySQLColumn{{Name: "a", Type: "novelty"}}}
	for name, refused := range map[string]bool{"DateTime": false, "bigint unsigned": false, "novelty": false, "datetme": true, "boolean": true, "": true} {
		_, _, err := ddlgen.FromMySQL(src, &ddlgen.Mapping{ByType: map[string]hivesql.Type{name: "string"}})
		if (err != nil) != refused {
			t.Errorf("%q gave %v", name, err)
		}
	}
}
