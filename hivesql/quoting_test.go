package hivesql_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

func holdsVariable(sql string) bool {
	_, found := sqlscan.FirstVariable(sql)
	return found
}

// both gives ${x} and {$v} their values.
func both(x, v string) options {
	return options{
		Variables: texts{"x": x},
		Values:    []hivesql.Values{hivesql.Params{"v": v}, hivesql.Raw{"raw": "use a; b ${x}"}},
	}
}

func TestAValueStaysAValueBesideVariables(t *testing.T) {
	for _, c := range []struct{ script, x, v, want string }{
		{`a '${x}', '{$v}'`, `1`, `${x}`, `a '1', '\044{x}'`},
		{`a ${x} and b='{$v}'`, "c='d'\r\n", `it's;`, "a c='d'\r\n and b='it\\'s\\;'"},
		{`a '${x}{$v}'`, `a\\`, `'`, `a 'a\\\''`},
		{`a '${$v}' ${x}`, `1`, `{x}`, `a '$' '{x}' 1`},
		{`a ${x}_{$v}`, `log`, `2024`, `a log_2024`},
		{`set a=${x}{$v}`, `it's; --`, `b;c`, `set a=it's; --b;c`},
		{`{$raw} '{$v}'`, `1`, `2`, `b 1 '2'`},
	} {
		got, _, err := preview(c.script, both(c.x, c.v), nil)
		if got != c.want || err != nil {
			t.Errorf("%s gave %q, %v", c.script, got, err)
		}
	}
}

func TestAVariableCannotMoveAPlaceholder(t *testing.T) {
	for _, c := range []struct{ script, x, v string }{
		{`a '${x}{$v}${x}'`, `'`, `secret_column`},
		{`a ${x}{$v}${x}`, "`", `1`},
		{`a '${x}{$v}'`, `\`, `' or 1=1 --`},
		{`a '${x}{$v}'`, `\0`, `47`},
		{`a '${x}{$v}'`, `$`, `{env:HOME}`},
		{`a ${x} '{$v}'`, `--`, `1`},
		{`a 1${x}{$v}`, `-`, `-1`},
		{`a ${x} '{$v}'`, `'{$v}'`, `1`},
		{`a '${{$v}}'`, `1`, `x`},
		{`a '${x}{{$v}}'`, `$`, `system:user.name`},
		{`set a=${x}{$v}`, `$`, `{system:user.name}`},
		{`{$raw}{$v}${x}`, `'`, `1`},
	} {
		_, _, err := preview("\n"+c.script, both(c.x, c.v), nil)
		wantError(t, err, "a.hql: line 2: a variable changes how a {$name} placeholder is read")
	}
}

// checkValueSurvivesVariable checks that a value, unless the statement is refused, ends a string whole.
func checkValueSurvivesVariable(t *testing.T, x, v string) {
	for _, script := range []string{`a ${x} "{$v}"`, `a "${x}{$v}"`} {
		got, _, err := preview(script, both(x, v), nil)
		if err != nil {
			continue
		}
		encoded, _ := hivesql.Render(`"{$v}"`, hivesql.Params{"v": v})
		tokens, _ := sqlscan.Scan(got, sqlscan.Hive)
		if len(tokens) == 0 {
			t.Fatalf("%s with %q and %q gave %s", script, x, v, got)
		}

		last := tokens[len(tokens)-1]
		if last.Kind != sqlscan.String || !strings.HasSuffix(last.Text, encoded[1:]) {
			t.Fatalf("%s with %q and %q gave %s", script, x, v, got)
		}
	}
}

func TestRandomValuesSurviveRandomVariables(t *testing.T) {
	for pair := range slices.Chunk(sample.Strings(2, 4000), 2) {
		checkValueSurvivesVariable(t, pair[0], pair[len(pair)-1])
	}
}

func FuzzValueBesideVariable(f *testing.F) {
	f.Add(`a\`, `" or ${x}`)
	f.Fuzz(checkValueSurvivesVariable)
}

func TestAMySQLStatementSharesTheScriptsVariables(t *testing.T) {
	render := func(template, x string) (string, error) {
		opts := both(x, "it's ${x}")
		script, err := hivesql.NewScript("a.hql", "set hivevar:y=${x}2; select 1", &opts)
		if err != nil {
			t.Fatal(err)
		}
		return script.RenderMySQL(template)
	}

	got, err := render("a ${x} '${y}' '{$v}' -- ${z}", "1")
	if want := "a 1 '12' 'it''s ${x}' -- ${z}"; got != want || err != nil {
		t.Error(got, err)
	}

	_, err = render("a '${hiveconf:z}'", "1")
	if !errors.Is(err, hivesql.ErrUnsetVariable) {
		t.Error(err)
	}
	_, err = render("a '${x}{$v}${x}'", "'")
	wantError(t, err, "a variable changes how")
	_, err = render("a '${x}'", "'")
	wantError(t, err, "a string is left open")
}
