package hivesql_test

import (
	"fmt"
	"log"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
)

func ExampleTyped() {
	query, err := hivesql.Render(
		`SELECT pv FROM daily WHERE dt = {$day} AND pv > {$least} AND shop IN ({$shops})`,
		hivesql.Typed{
			"day":   hivesql.Date(time.Date(2024, 1, 2, 0, 0, 0, 0, time.UTC)),
			"least": hivesql.Number("10"),
			"shops": hivesql.Strings("north", "Baker's"),
		},
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(query)
	// Output: SELECT pv FROM daily WHERE dt = DATE '2024-01-02' AND pv > 10 AND shop IN ('north', 'Baker\'s')
}

func TestATypedValueIsOnlyEverData(t *testing.T) {
	for _, c := range []struct {
		template string
		value    hivesql.Literal
		want     string // the statement, or a part of the error
	}{
		{"a = {$v}", hivesql.String("salary"), "a = 'salary'"},
		{"a = {$v}", hivesql.Number("salary"), "is not a number"},
		{"a = {$v}", hivesql.Number("1, 2"), "is not a number"},
		{"5-{$v}", hivesql.Int(-1), "5- -1"},
		{"a IN ({$v})", hivesql.Ints(1, -2), "a IN (1, -2)"},
		{"a IN ({$v})", hivesql.Strings(), "empty list"},
		{"a = {$v}", hivesql.Literal{}, "empty list"},
		{"a = '{$v}'", hivesql.Strings("a"), "must be bare"},
		{"a LIKE '{$v}%'", hivesql.String("it's"), `a LIKE 'it\'s%'`},
		{"SELECT `{$v}`", hivesql.String("salary"), "cannot be a name"},
		{"SELECT c{$v}", hivesql.Int(1), "part of a word"},
		{"SELECT {$v}st", hivesql.Int(1), "part of a word"},
		{"SET a={$v}", hivesql.Int(1), "SET a=1"},
	} {
		got, err := hivesql.Render(c.template, hivesql.Typed{"v": c.value})
		if got != c.want && !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s gave %q, %v", c.template, got, err)
		}
	}
}

// checkLikeQuoted compares a typed string with the same text in a quoted placeholder, which the servers' tests cover.
func checkLikeQuoted(t *testing.T, text string) {
	for _, render := range []func(string, ...hivesql.Values) (string, error){hivesql.Render, hivesql.RenderMySQL} {
		got, gotErr := render("SELECT {$v}", hivesql.Typed{"v": hivesql.String(text)})
		want, wantErr := render("SELECT '{$v}'", hivesql.Params{"v": text})
		if got != want || (gotErr == nil) != (wantErr == nil) || !utf8.ValidString(got) {
			t.Errorf("got %q, %v; want %q, %v", got, gotErr, want, wantErr)
		}
	}
}

func TestATypedStringIsQuotedLikeAnyOther(t *testing.T) {
	for _, text := range sample.Strings(21, 500) {
		checkLikeQuoted(t, text)
	}
}

func FuzzTypedString(f *testing.F) {
	f.Add("it's \\ ${a}\r")
	f.Fuzz(checkLikeQuoted)
}

func TestNoValueStartsAComment(t *testing.T) {
	got, err := hivesql.RenderMySQL("SELECT 5--{$v}, 5-{$v}", hivesql.Params{"v": "-1"})
	if got != "SELECT 5---1, 5- -1" {
		t.Error(got, err)
	}
	if got, err := hivesql.Render("SET a=\n {$v}", hivesql.Params{"v": "#1"}); err == nil {
		t.Error(got)
	}
}

func TestACharacterThatOnlyLooksLikeSQLIsNamed(t *testing.T) {
	for script, want := range map[string]string{
		"SELECT 1;\nSELECT\u00a02":                        "line 2: a no-break space",
		"SELECT a\u200b FROM t":                           "U+200B",
		"SELECT \u2018a\u2019":                            "typographic quote",
		"SELECT 'a\x00'":                                  "NUL",
		"\u00a0SELECT '\u00a0' -- \u2018\n\u3000; \u00a0": "<nil>",
	} {
		if _, err := hivesql.Split(script); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v", script, err)
		}
	}
}
