package hivesql_test

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

func TestRenderEncodesAValueForItsPlace(t *testing.T) {
	for _, c := range []struct{ template, value, want string }{
		{`'{$v}'`, `x' or '1'='1`, `'x\' or \'1\'=\'1'`},
		{`"{$ v }"`, `C:\"a"`, `"C:\\\"a\""`},
		{`'{$v}'`, `${env:HOME}{$v}`, `'\044{env:HOME}{\044v}'`},
		{`'${$v}'`, `{env:HOME}`, `'$' '{env:HOME}'`},
		{`'\0{$v}'`, `12`, `'\0' '12'`},
		{`DATE '{$v}' ${hivevar:x}`, `2013-01-01`, `DATE '2013-01-01' ${hivevar:x}`},
		{"`{$v}`", "a`b c", "`a``b c`"},
		{`log_{$v}`, `201301`, `log_201301`},
		{`in ({$v})`, `1, -2.5,3e2`, `in (1, -2.5,3e2)`},
		{`5-{$v}`, `-1`, `5- -1`},
		{`SET a={$v}`, `2013-01-01 b`, `SET a=2013-01-01 b`},
		{`dfs -ls /a/{$v}/*`, `2013-01-01`, `dfs -ls /a/2013-01-01/*`},
		{"1 -- {$x}\n/* {$y} */", ``, "1 -- {$x}\n/* {$y} */"},
	} {
		got, err := hivesql.Render(c.template, hivesql.Params{"v": c.value})
		if got != c.want || err != nil {
			t.Errorf("%s with %s gave %s, %v", c.template, c.value, got, err)
		}
	}
}

func TestRenderRefusesAValueThatWouldNotStayText(t *testing.T) {
	for _, c := range []struct{ template, value, want string }{
		{
			"\nwhere dt={$v}", `2013-01-01`,
			"line 2: the value of {$v}, \"2013-01-01\", is not a number or a name: put quotes",
		},
		{`{$v}`, ``, "hivesql.Raw"},
		{`{$v}`, `1 or 1`, "hivesql.Raw"},
		{`'\{$v}'`, `'`, "lone backslash"},
		{`'{$v}'`, "\xff", "not UTF-8"},
		{`'{$v}2'`, "\x001", "NUL before two digits"},
		{"`{$v}`", `${x}`, "Hive would expand"},
		{"`${$v}`", `{x}`, "Hive would expand"},
		{`set a='{$v}'`, `it's`, "cannot stand in a command"},
		{`set a={$v}`, "a\nb", "cannot stand in a command"},
		{`set a=-{$v}`, "-b", "cannot stand in a command"},
		{`dfs -rm -r /a/{$v}`, `b /c`, "which paths"},
		{`dfs -rm -r /a/{$v}`, ``, "which paths"},
	} {
		got, err := hivesql.Render(c.template, hivesql.Params{"v": c.value})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s gave %s, %v", c.template, c.value, got, err)
		}
	}
}

func TestRenderMySQLAvoidsWhatDependsOnTheMode(t *testing.T) {
	for _, c := range []struct{ template, value, want string }{
		{`'{$v}'`, `it's $`, `'it''s $'`},
		{`"a'""{$v}"`, `b`, `'a''"b'`},
		{`'\'' '\'{$v}'`, `a\b`, `'''' CONCAT('''a', LEFT('\\', 1), 'b')`},
		{"5--{$v} # {$x}", `1`, "5--1 # {$x}"},
	} {
		got, err := hivesql.RenderMySQL(c.template, hivesql.Params{"v": c.value})
		if got != c.want || err != nil {
			t.Errorf("%s with %s gave %s, %v", c.template, c.value, got, err)
		}
	}
}

func TestMissingValuesAreReportedTogether(t *testing.T) {
	const script = "select {$a}, {$a};\nselect '{$b}\n{$a}', {$c} -- {$d}"
	_, err := hivesql.RenderScript(script, hivesql.Params{"c": "1"})

	missing, ok := errors.AsType[*hivesql.MissingError](err)
	want := []hivesql.Parameter{{Name: "a", Lines: []int{1, 3}}, {Name: "b", Lines: []int{2}}}
	if !ok || !cmp.Equal(want, missing.Parameters) {
		t.Fatal(err)
	}
	if want := "no value for {$a} (line 1, 3), {$b} (line 2)"; err.Error() != want {
		t.Error(err)
	}
}

func TestParseArgs(t *testing.T) {
	got, err := hivesql.ParseArgs([]string{"-date", " '2013-01-01' ", "-n", "-1", "-none", `""`, "-q", `'a"`})
	want := hivesql.Params{"date": "2013-01-01", "n": "-1", "none": "", "q": `'a"`}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}

	for _, args := range [][]string{{"-a"}, {"-a", " "}, {"a", "b"}, {"--a", "b"}, {"-a", "1", "-a", "2"}} {
		if got, err := hivesql.ParseArgs(args); err == nil {
			t.Errorf("%q gave %v", args, got)
		}
	}
}

// tokenKinds returns the shape of a statement, or nil if it does not scan.
func tokenKinds(text string, dialect sqlscan.Dialect) []sqlscan.Kind {
	var kinds []sqlscan.Kind
	tokens, _ := sqlscan.Scan(text, dialect)
	for _, token := range tokens {
		kinds = append(kinds, token.Kind)
	}
	return kinds
}

// checkValueStaysText checks that a value, unless it is refused, cannot change the shape of a statement,
// and that Hive's escapes give it back.
func checkValueStaysText(t *testing.T, value string) {
	params := hivesql.Params{"v": value}

	templates := []string{`a '{$v}' b`, `a "x{$v}{$v}" b`, "a `{$v}` b", `a 5-{$v}-1 b`, `set a={$v}; b`}
	for _, template := range templates {
		got, err := hivesql.Render(template, params)
		if err != nil {
			continue
		}
		sameShape := slices.Equal(tokenKinds(template, sqlscan.Hive), tokenKinds(got, sqlscan.Hive))
		if !sameShape || strings.Contains(got, "${") {
			t.Fatalf("%s with %q gave %s", template, value, got)
		}
	}

	if got, err := hivesql.RenderMySQL(`'{$v}'`, params); err == nil {
		kinds := tokenKinds(got, sqlscan.MySQL)
		unexpected := func(k sqlscan.Kind) bool { return k != sqlscan.Code && k != sqlscan.String }
		if len(kinds) == 0 || slices.ContainsFunc(kinds, unexpected) {
			t.Fatalf("for MySQL, %q gave %s", value, got)
		}
	}

	// Apart from \; the escapes are also Go's, so strconv can read them.
	if got, err := hivesql.Render(`"{$v}"`, params); err == nil {
		asGo := strings.NewReplacer(`\\`, `\\`, `\;`, `;`).Replace(got)
		if back, err := strconv.Unquote(asGo); back != value {
			t.Fatalf("%q gave %s, which reads as %q, %v", value, got, back, err)
		}
	}
}

func TestRandomValuesStayText(t *testing.T) {
	for _, value := range sample.Strings(1, 3000) {
		checkValueStaysText(t, value)
	}
}

func FuzzRender(f *testing.F) {
	f.Add("x' or ${a} \\ `;--")
	f.Fuzz(checkValueStaysText)
}
