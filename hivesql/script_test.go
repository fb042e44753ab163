package hivesql_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/hivesql"
)

type (
	options = hivesql.ScriptOptions
	texts   = map[string]string
)

// warnings is a handler that keeps the messages.
type warnings struct {
	slog.Handler
	messages []string
}

func (*warnings) Enabled(context.Context, slog.Level) bool { return true }

func (w *warnings) Handle(_ context.Context, record slog.Record) error {
	w.messages = append(w.messages, record.Message)
	return nil
}

// preview returns the last statement of a script named a.hql, and the warnings.
func preview(text string, opts options, preset texts) (last string, warned []string, err error) {
	log := &warnings{}
	opts.Logger = slog.New(log)
	script, err := hivesql.NewScript("a.hql", text, &opts)
	if err != nil {
		return "", nil, err
	}
	filled, err := script.Preview(preset)
	if err != nil {
		return "", log.messages, err
	}
	return filled[len(filled)-1].SQL, log.messages, nil
}

func wantError(t *testing.T, err error, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if err == nil || !strings.Contains(err.Error(), piece) {
			t.Errorf("got %.500v, want an error with %q", err, piece)
		}
	}
}

func TestPreviewFillsVariablesAsHiveDoes(t *testing.T) {
	day := texts{"day": "2"}
	for name, c := range map[string]struct {
		script string
		opts   options
		preset texts
		want   string
	}{
		"a variable": {script: "a ${day} '${hivevar:day}'", opts: options{Variables: day}, want: "a 2 '2'"},
		"a setting":  {script: "a ${hiveconf:day}", opts: options{Settings: day}, want: "a 2"},
		"SET":        {script: "SET hivevar:a = 1; set b=2; a ${a}${hiveconf:b}", want: "a 12"},
		"a prefix":   {script: "SET hiveconf:c=3; a ${hiveconf:c}", want: "a 3"},
		"SET again":  {script: "set hivevar:a=1; set hivevar:a=${a}2; a ${a}", want: "a 12"},
		"SET later":  {script: "set hivevar:a=${b}; set hivevar:b=1; a ${a}", want: "a 1"},
		"nested":     {script: "set hivevar:n=1; set hivevar:x1=2; a ${x${n}}", want: "a 2"},
		"comments":   {script: "a -- ${x}\n# ${y}\n/* ${z} */b", want: "a  \n \n b"},
		"turned off": {script: "set hive.variable.substitute=FALSE; a ${x}", want: "a ${x}"},
		"not a name": {script: "a '${x y} $x'", want: "a '${x y} $x'"},
		"SET ROLE":   {script: "set hivevar:r=admin; set role ${r}", want: "set role admin"},
		"a setting in a setting": {
			script: "set a.b=1; set c.d=${a.b}; a ${hiveconf:c.d}",
			want:   "a 1",
		},
		"an init file": {
			script: "a ${x}",
			opts:   options{Init: []hivesql.ScriptFile{{Text: "set hivevar:x=1"}, {Text: "set hivevar:x=${x}2"}}},
			want:   "a 12",
		},
		"the options win over the session": {
			script: "a ${a}${y}${z}",
			opts:   options{Variables: texts{"a": "${z}", "z": "given"}},
			preset: texts{"hivevar:y": "-", "hivevar:z": "preset"},
			want:   "a given-given",
		},
		"a stand-in for the environment": {
			script: "a ${env:DAY}",
			opts:   options{Variables: texts{"env:DAY": "1"}},
			want:   "a 1",
		},
		"a value is pasted as it is": {
			script: "a ${x}",
			opts:   options{Variables: texts{"x": "';\n-- {$p}"}},
			want:   "a ';\n-- {$p}",
		},
	} {
		got, warned, err := preview(c.script, c.opts, c.preset)
		if got != c.want || err != nil || warned != nil {
			t.Errorf("%s: got %q, %v, %q", name, got, err, warned)
		}
	}
}

func TestAVariableThatNothingSetsIsReportedWithItsLineAndRemedy(t *testing.T) {
	day := texts{"day": "1"}
	asParameter := options{Values: []hivesql.Values{hivesql.Params(day)}}
	for _, c := range []struct {
		script string
		opts   options
		want   string
	}{
		{"a;\nb\n'${day}'", options{}, "a.hql: line 3: nothing sets ${day}: give it in the Variables option"},
		{"a ${x};\nb ${x} ${y}", options{}, "option\na.hql: line 2: nothing sets ${y}"},
		{"a ${day}; set hivevar:day=1", options{}, "nothing sets ${day}"},
		{"set hivevar:a=${b};\nc ${a}", options{}, "line 2: nothing sets ${b}"},
		{"\nset mapreduce.job.name=${day}; set hivevar:day=1", options{}, "line 2: nothing sets ${day}"},
		{"dfs -rm /a/${day}", options{}, "nothing sets ${day}"},
		{"a", options{Settings: texts{"tez.queue.name": "${q}"}}, "the setting tez.queue.name: nothing sets ${q}"},
		{"a", options{Init: []hivesql.ScriptFile{{"i.hql", "use ${db}"}}}, "i.hql: line 1: nothing sets ${db}"},
		{"a ${day}", asParameter, "day is given as a parameter, so write {$day}, or give it in the Variables option"},
		{"a ${hiveconf:day}", asParameter, "write {$day}, or give it in the Settings option"},
		{"a ${day}", options{Settings: day}, "write ${hiveconf:day}, which is set"},
		{"a ${hiveconf:day}", options{Variables: day}, "write ${hivevar:day}, which is set"},
	} {
		_, _, err := preview(c.script, c.opts, nil)
		wantError(t, err, c.want)
		if !errors.Is(err, hivesql.ErrUnsetVariable) {
			t.Errorf("%s: %v", c.script, err)
		}
	}
}

func TestWhatIsGivenInVainDrawsAWarning(t *testing.T) {
	const script = "set hivevar:replaced=2; set hivevar:spare=${nope}; set shown; set hivevar:${used}=1;\n" +
		"a ${used} ${replaced} {$p} ${system:user.name} -- ${comment} {$q}"
	opts := options{
		Values:    []hivesql.Values{hivesql.Params{"p": "1", "q": "1"}, hivesql.Raw{"r": "1"}, nil},
		Variables: texts{"used": "1", "comment": "1", "replaced": "1", "shown": "1"},
		Settings:  texts{"day": "1", "my.day": "1", "tez.queue.name": "etl", "site.known": "1"},
	}
	_, got, err := preview(script, opts, texts{"hiveconf:site.known": "0"})

	want := []string{
		"a.hql: line 1: Hive leaves ${used} as it is in the name after SET",
		"a.hql: line 2: ${system:user.name} is left to the server, and a run stops if that does not set it",
		"a.hql: line 1: nothing sets ${nope}, in a value that is never used",
		"the parameter q is given and never used: there is no {$q}",
		"the parameter r is given and never used: there is no {$r}",
		"the setting day is given and never used",
		"the setting my.day is given and never used",
		"the variable comment is given and never used",
		"the variable replaced is given and never used",
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestVariablesThatNeverEndAreRefused(t *testing.T) {
	doubling := "set hivevar:a=x;" + strings.Repeat("set hivevar:a=${a}${a};", 100)
	var lazyDoubling strings.Builder
	for i := range 35 {
		fmt.Fprintf(&lazyDoubling, "set hivevar:a%d=${a%d}${a%[2]d};", i, i+1)
	}

	for script, want := range map[string]string{
		"set hivevar:a=x${a}; b ${a}":                       "${a} refers to itself",
		"set hivevar:a=${b}; set hivevar:b=${a}; c ${a}":    "refers to itself",
		"set a=${a}; b ${hiveconf:a}":                       "a setting refers to itself",
		"set hivevar:a=${a}${a}; b ${a}":                    "grow without bound",
		doubling:                                            "grow without bound",
		lazyDoubling.String() + "set hivevar:a35=; b ${a0}": "grow without bound",
		"set hive.variable.substitute.depth=2000000000; set hivevar:a=${a}; b ${a}":         "grow without bound",
		"set hive.variable.substitute.depth=1; set hivevar:a=${b}; set hivevar:b=1; c ${a}": "more than 1",
	} {
		_, _, err := preview(script, options{}, nil)
		wantError(t, err, "a.hql: line 1: ", want)
	}
}

func TestALongScriptStaysWithinTheBudget(t *testing.T) {
	script := strings.Repeat("set hivevar:a=${b}; select "+strings.Repeat("${a},", 50)+"1;\n", 5000)
	got, _, err := preview(script, options{Variables: texts{"b": "2024-01-02"}}, nil)
	if err != nil || !strings.HasSuffix(got, "2024-01-02,1") {
		t.Error(got, err)
	}
}

func TestNewScriptRefusesWhatCannotBeSet(t *testing.T) {
	for _, name := range []string{"", "a b", "a=b", "a;b", "${a}", "a--b", "a\n", "\xff"} {
		_, err := hivesql.NewScript("a.hql", "a", &options{Variables: texts{name: "1"}})
		wantError(t, err, "cannot be the name")
	}
	_, err := hivesql.NewScript("a.hql", "a", &options{Settings: texts{"a": "\xff"}})
	wantError(t, err, "the setting a is not UTF-8")

	_, err = hivesql.NewScript("a.hql", "-- a", &options{Init: []hivesql.ScriptFile{{"i.hql", "use a"}}})
	if !errors.Is(err, hivesql.ErrNoStatement) {
		t.Error(err)
	}
}

func FuzzScript(f *testing.F) {
	f.Add("set hivevar:a=${b}; set c.d=${a}; select '${hiveconf:c.d}{$v}'", "1")
	f.Fuzz(func(t *testing.T, text, value string) {
		opts := options{Variables: texts{"b": value}, Values: []hivesql.Values{hivesql.Params{"v": value}}}
		last, warned, err := preview(text, opts, nil)
		mayKeepVariables := strings.Contains(strings.ToLower(text), "set") || warned != nil
		if err == nil && !mayKeepVariables && holdsVariable(last) {
			t.Fatalf("%q with %q gave %q in silence", text, value, last)
		}
	})
}
