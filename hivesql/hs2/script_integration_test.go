//go:build integration

package hs2_test

import (
	"errors"
	"log/slog"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// freeSetting takes any text, and SQL-standard authorisation lets a user set it.
const freeSetting = "mapreduce.map.note"

func newScript(t *testing.T, text string, opts *hivesql.ScriptOptions) *hivesql.Script {
	t.Helper()
	script, err := hivesql.NewScript("a.hql", text, opts)
	live.Must(t, err)
	return script
}

// lastResult runs a script, and returns its last statement as it was foreseen, and that statement's rows.
func lastResult(t *testing.T, session *hs2.Session, script *hivesql.Script) (filled, result string, err error) {
	err = session.RunScript(t.Context(), script, func(s hivesql.Statement, rows *hs2.Rows) error {
		got, err := transfertest.Collect(t.Context(), rows)
		filled, result = s.SQL, live.Text(got)
		return err
	})
	return filled, result, err
}

func TestTheServerFillsAScriptAsForeseen(t *testing.T) {
	hive := live.NewHive(t)
	opts := &hivesql.ScriptOptions{
		Variables: map[string]string{"day": "2024-01-02", "n": "1", "both": "given"},
		Settings:  map[string]string{freeSetting: "job ${n}"},
		Init:      []hivesql.ScriptFile{{Name: "init.hql", Text: "SET hivevar:x1=init"}},
	}

	for _, c := range []struct {
		setup, text, want string
		onlyHive          bool
	}{
		{text: "${day} ${hivevar:day} ${hiveconf:" + freeSetting + "}", want: "2024-01-02 2024-01-02 job 1"},
		{text: "${x1} ${preset} ${both}", want: "init a b given"},
		{text: "${system:file.separator}", want: "/"},
		{setup: "SET hivevar:n=${n}2; -- ${nope}\n", text: "${n}", want: "12"},
		{setup: "SET " + freeSetting + "=${day};", text: "${hiveconf:" + freeSetting + "}", want: "2024-01-02"},
		{text: "${x${n}}", want: "init", onlyHive: true},
		{setup: "SET hivevar:a=${b}; SET hivevar:b=late;", text: "${a}", want: "late", onlyHive: true},
		{setup: "SET hive.variable.substitute=false;", text: "${day}${nope}", want: "${day}${nope}", onlyHive: true},
		{setup: "SET " + freeSetting + "=${file.separator};", text: "${hiveconf:" + freeSetting + "}", want: "/",
			onlyHive: true},
	} {
		if c.onlyHive && onSpark() {
			continue
		}
		session := open(t, hive.URL+"#preset=a%20b;both=preset", nil)
		filled, got, err := lastResult(t, session, newScript(t, c.setup+"SELECT '"+c.text+"'", opts))
		if err != nil || got != c.want || filled != "SELECT '"+c.want+"'" {
			t.Errorf("%s%s: foresaw %s, got %s, %v", c.setup, c.text, filled, got, err)
		}
	}
}

func TestAVariableThatSparkWouldRedactIsRefused(t *testing.T) {
	hive := live.NewHive(t)
	for name, value := range map[string]string{"page_url": "a", "b": "my_tokens"} {
		opts := &hivesql.ScriptOptions{Variables: map[string]string{name: value}}
		script := newScript(t, "SELECT '${"+name+"}'", opts)
		_, got, err := lastResult(t, hive.Session, script)
		if !onSpark() {
			if got != value {
				t.Error(got, err)
			}
			continue
		}

		live.WantError(t, err, "asterisks")
		hive.Do("SET " + name + "=" + value)
		live.Want(t, hive.Rows("SELECT '${"+name+"}'"), "*********(redacted)")
	}
}

func TestAGivenVariableArrivesExactly(t *testing.T) {
	hive := live.NewHive(t)
	values := []string{"", "k=v", `say "a"`, "a--b", "数 😀", "a\n# b\n  -- c\nd"}
	hardForSpark := []string{"a;b", "a;", " a ", "\ta\n", "\n\na \r\n b\r", "-- a $"}

	for _, value := range append(values, hardForSpark...) {
		opts := &hivesql.ScriptOptions{Variables: map[string]string{"v": value}}
		_, got, err := lastResult(t, hive.Session, newScript(t, "SELECT '<${v}>'", opts))
		if onSpark() && err != nil && strings.Contains(err.Error(), "a SET on Spark") {
			continue
		}
		if err != nil || got != "<"+value+">" {
			t.Errorf("%q gave %q, %v", value, got, err)
		}
	}

	opts := &hivesql.ScriptOptions{Variables: map[string]string{"list": "'a', 'b'"}}
	_, got, err := lastResult(t, hive.Session, newScript(t, "SELECT ${list}", opts))
	if err != nil || got != "a,b" {
		t.Error(got, err)
	}
}

func TestAParameterStaysTextBesideVariables(t *testing.T) {
	hive := live.NewHive(t, "SET hivevar:quote='")
	values := append(sample.Strings(3, 10), "${x}", "${nope}")
	for _, value := range values {
		opts := &hivesql.ScriptOptions{
			Values:    []hivesql.Values{hivesql.Params{"v": strings.ReplaceAll(value, "\x00", "")}},
			Variables: map[string]string{"x": "1"},
		}
		_, got, err := lastResult(t, hive.Session, newScript(t, "SELECT '${x}{$v}'", opts))
		if err != nil || got != "1"+strings.ReplaceAll(value, "\x00", "") {
			t.Errorf("%q gave %q, %v", value, got, err)
		}
	}

	// Only the server knows that this variable holds a quote.
	opts := &hivesql.ScriptOptions{Values: []hivesql.Values{hivesql.Params{"v": "1"}}}
	_, _, err := lastResult(t, hive.Session, newScript(t, "SELECT '${quote}{$v}${quote}'", opts))
	live.WantError(t, err, "a.hql: line 1: a variable changes how")
}

func TestAVariableThatNothingSetsStopsTheScriptBeforeItStarts(t *testing.T) {
	hive := live.NewHive(t)
	for _, name := range []string{"day", "hivevar:day", "hiveconf:day", "env:NO_SUCH", "system:no.such", "a=b"} {
		script := newScript(t, "CREATE TABLE never (a int);\nSELECT\n'${"+name+"}'", nil)
		err := hive.RunScript(t.Context(), script, nil)
		live.WantError(t, err, "a.hql: line 3: nothing sets ${"+name+"}")
		if !errors.Is(err, hivesql.ErrUnsetVariable) {
			t.Error(err)
		}
	}
	live.Want(t, hive.Rows("SHOW TABLES"), "")
}

func TestAVariableThatResetForgetsNeverPassesAsText(t *testing.T) {
	hive := live.NewHive(t)
	const text = "SET " + freeSetting + "=a; RESET; SELECT '${hiveconf:" + freeSetting + "}'"

	// Servers differ in whether RESET forgets it.
	filled, got, err := lastResult(t, open(t, hive.URL, nil), newScript(t, text, nil))
	if errors.Is(err, hivesql.ErrUnsetVariable) {
		return
	}
	if err != nil || filled != "SELECT '"+got+"'" || strings.Contains(got, "${") {
		t.Error(filled, got, err)
	}
}

func TestASettingThatTheServerRefusesIsAnError(t *testing.T) {
	hive := live.NewHive(t)
	name := "hive.conf.restricted.list"
	if onSpark() {
		name = "spark.sql.warehouse.dir"
	}
	script := newScript(t, "CREATE TABLE never (a int)", &hivesql.ScriptOptions{Settings: map[string]string{name: "a"}})

	err := hive.RunScript(t.Context(), script, nil)
	live.WantError(t, err, "the setting "+name+": ", "Cannot modify")
	live.Want(t, hive.Rows("SHOW TABLES"), "")
}

func TestQueryScriptReturnsTheLastResultAndWarns(t *testing.T) {
	hive := live.NewHive(t)
	var log strings.Builder
	script := newScript(t, "SET hivevar:b=${a}2; SELECT ${b}, length('${env:PATH}') > 0", &hivesql.ScriptOptions{
		Variables: map[string]string{"a": "1", "spare": "1"},
		Settings:  map[string]string{freeSetting: "a"},
		Logger:    slog.New(slog.NewTextHandler(&log, nil)),
	})

	rows, err := hive.QueryScript(t.Context(), script)
	live.Must(t, err)
	defer rows.Close()
	got, err := transfertest.Collect(t.Context(), rows)
	live.Must(t, err)
	live.Want(t, got, "12,true")

	live.WantError(t, errors.New(log.String()), "variable spare is given and never used", "environment of HiveServer2")
	if strings.Count(log.String(), "\n") != 2 {
		t.Error(&log)
	}

	_, err = hive.QueryScript(t.Context(), newScript(t, "SELECT 1;\nSELECT * FROM missing", nil))
	live.WantError(t, err, "a.hql: line 2: ", "missing")
}
