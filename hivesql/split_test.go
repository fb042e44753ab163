package hivesql_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/hivesql"
)

type statements = []hivesql.Statement

func TestSplitFindsStatementsAndTheirLines(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		want   statements
	}{
		"semicolons in a string and a comment": {
			"select 'a;b', -- x;\n2;",
			statements{{"select 'a;b',  \n2", 1}},
		},
		"a quote in a comment": {
			"select 1 -- it's\n; select 2;",
			statements{{"select 1", 1}, {"select 2", 2}},
		},
		"BOM, CRLF and no last semicolon": {
			"\uFEFFselect 1;\r\n\r\nselect\r\n2",
			statements{{"select 1", 1}, {"select\n2", 3}},
		},
		"hash lines": {
			"# it's;\n  # b\nselect '\n# kept'",
			statements{{"select '\n# kept'", 3}},
		},
		"nested comments, and a hint": {
			"/* a /* ; */\n*/ select /*+ MAPJOIN(b) */ 1",
			statements{{"select /*+ MAPJOIN(b) */ 1", 2}},
		},
		"escapes and backticks": {
			"select 'a\\';', `b``;`;",
			statements{{"select 'a\\';', `b``;`", 1}},
		},
		"a glob in a command": {
			"dfs -ls /a/*;\nselect 1",
			statements{{"dfs -ls /a/*", 1}, {"select 1", 2}},
		},
		"quotes in commands": {
			"set a=it's; set b='x;y'; set c=1\\;2",
			statements{{"set a=it's", 1}, {"set b='x;y'", 1}, {"set c=1;2", 1}},
		},
		"SQL in a variable": {
			"set hivevar:q=select a\nfrom t; -- x",
			statements{{"set hivevar:q=select a\nfrom t", 1}},
		},
		"only comments": {
			"-- a\n;;/* b */",
			nil,
		},
		"exit": {
			"select 1; EXIT; select 2",
			statements{{"select 1", 1}},
		},
	} {
		got, err := hivesql.Split(c.script)
		if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestSplitNamesTheLineOfWhatCannotRun(t *testing.T) {
	for script, want := range map[string]string{
		"select 1;\nselect 'a":                  "line 2: a string is left open",
		"select 1;\nselect `a":                  "line 2: a backtick is left open",
		"\n\n/* a /* b */":                      "line 3: a comment is left open",
		"\ndfs -rm -r /out--old;":               "line 2: HiveServer2 would cut",
		"set a=1 -- x\ninsert into t select 1;": "line 1: a semicolon is missing",
		"select /*+ a":                          "line 1: a hint is left open",
		"select 1;\nselect '\xca'":              "line 2: the text is not UTF-8",
		"s\x00e\x00":                            "line 1: the text holds a NUL byte",
		"select 1;\nSOURCE a.hql;":              "line 2: \"SOURCE a.hql\" is a command of the local hive program",
		"select 1;\n!echo it's ok;":             "line 2: \"!echo it's ok\" is a command",
	} {
		got, err := hivesql.Split(script)
		if got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, %v", script, got, err)
		}
	}
}

func TestRenderScriptKeepsTheLinesOfTheTemplate(t *testing.T) {
	const script = "{$setup};\nset a={$v};\nselect '{$lines}';\nexit;\nselect {$unused}"
	params := hivesql.Params{"v": "x;y", "lines": "1\n2"}
	raw := hivesql.Raw{"setup": "use a;\nuse b"}

	got, err := hivesql.RenderScript(script, params, raw)
	want := statements{{"use a", 1}, {"use b", 1}, {"set a=x;y", 2}, {`select '1\n2'`, 3}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestStatementsKnowTheirSettingsAndLocalPaths(t *testing.T) {
	name, value, ok := hivesql.Statement{SQL: "SET hiveconf:a.b = c d"}.Setting()
	if !ok || name != "a.b" || value != "c d" {
		t.Errorf("got %q, %q, %v", name, value, ok)
	}

	for sql, want := range map[string]bool{
		"LOAD DATA\nLOCAL INPATH 'a' INTO TABLE t":        true,
		"insert overwrite local directory 'a' select 1":   true,
		"add jar /opt/a.jar":                              true,
		"add jar hdfs:///a.jar":                           false,
		"load data inpath 'a' into table t":               false,
		"select 'insert overwrite local directory' local": false,
	} {
		if got := (hivesql.Statement{SQL: sql}).UsesLocalPath(); got != want {
			t.Errorf("%s: %v", sql, got)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("select 'a;b', -- x;\n2; /* c */ set a='b;c';\n# d\nselect `e`")
	f.Fuzz(func(t *testing.T, script string) {
		got, _ := hivesql.Split(script)
		line := 1
		for _, s := range got {
			if s.SQL == "" || s.SQL != strings.TrimSpace(s.SQL) || s.Line < line {
				t.Fatalf("got %+v", got)
			}
			line = s.Line
		}

		rendered, err := hivesql.RenderScript(script)
		if err == nil && !cmp.Equal(got, rendered) {
			t.Fatalf("with no placeholders, RenderScript gives %+v and Split gives %+v", rendered, got)
		}
	})
}
