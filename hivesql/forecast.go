package hivesql

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/internal/variables"
)

// A forecast goes through a script as the server will, and runs nothing.
type forecast struct {
	script  *Script
	table   *variables.Table
	spark   bool
	offline bool // there is no server to ask

	given    []*variables.Value // one for each of script.given
	pending  []pendingValue
	reported map[string]bool // the names that an error or a warning has told of
	unset    []error
	warnings []string
}

// A pendingValue was assigned while a variable in it was not set. Hive fills that when the value is used.
type pendingValue struct {
	assignment
	stored *variables.Value
	where  string
}

func (s *Script) newForecast(source variables.Source, spark bool) *forecast {
	return &forecast{
		script:   s,
		table:    variables.NewTable(source, spark, s.size),
		spark:    spark,
		reported: map[string]bool{},
	}
}

func (f *forecast) warn(format string, args ...any) {
	f.warnings = append(f.warnings, fmt.Sprintf(format, args...))
}

// assignGiven sets what the options give.
func (f *forecast) assignGiven() error {
	for _, a := range f.script.given {
		stored, err := f.assign(a, a.String())
		if err != nil {
			return fmt.Errorf("%v: %w", a, err)
		}
		f.given = append(f.given, stored)
	}
	return nil
}

// fillAll returns the steps as the server will read them.
func (f *forecast) fillAll(steps []step) ([]Statement, error) {
	var statements []Statement
	for _, s := range steps {
		sql, err := f.fill(s)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.where(s.Line), err)
		}

		filled := Statement{SQL: sql, Line: s.Line}
		if filled.UsesLocalPath() {
			f.warn("%s: a local path now means the disk of the HiveServer2 host", s.where(s.Line))
		}
		statements = append(statements, filled)
	}
	return statements, nil
}

// setParts matches a SET up to its value. Without an equals sign, SET shows the name's value.
// It does not match SET ROLE and the like, which are SQL.
var setParts = regexp.MustCompile(`(?i)^set\s+([^=\s]+)\s*(=\s*|$)`)

func (f *forecast) fill(s step) (string, error) {
	if err := f.checkQuoting(s); err != nil {
		return "", err
	}
	if match := setParts.FindStringSubmatch(s.SQL); match != nil {
		return f.fillSet(s, match[0], match[1], match[2] != "")
	}

	sql, active, err := f.expand(s.SQL)
	if err == nil && active {
		f.noteUnsetIn(sql, s)
		f.noteEnvironment(s)
	}
	return sql, err
}

// expand fills the variables of text. It is not active if there are none, or if substitution is turned off.
func (f *forecast) expand(text string) (filled string, active bool, err error) {
	if _, found := sqlscan.FirstVariable(text); !found {
		return text, false, nil
	}
	active, err = f.table.Enabled()
	if err != nil || !active {
		return text, false, err
	}
	filled, err = f.table.Expand(text)
	return filled, true, err
}

func (f *forecast) checkQuoting(s step) error {
	if s.template == "" {
		return nil
	}
	want, active, err := f.expand(s.SQL)
	if err != nil || !active {
		return err
	}
	template, _, err := f.expand(s.template)
	if err != nil {
		return err
	}
	return checkQuoting(s.template, template, want, f.script.values)
}

// fillSet follows a SET, of which head is all but the value.
func (f *forecast) fillSet(s step, head, name string, assigns bool) (string, error) {
	if v, found := sqlscan.FirstVariable(name); found && !f.spark {
		f.warn("%s: Hive leaves ${%.80s} as it is in the name after SET", s.where(s.Line), v.Name)
	}
	if !assigns {
		f.noteShown(name)
		return s.SQL, nil
	}
	if name == "hive.cli.errors.ignore" {
		f.warn("%s: hive.cli.errors.ignore has no effect: a script stops at its first failure", s.where(s.Line))
	}

	a := assignment{name: variables.FullName(name, variables.Hiveconf), value: s.SQL[len(head):]}
	stored, err := f.assign(a, s.where(s.Line))
	if err != nil {
		return "", err
	}
	f.noteEnvironment(s)
	return head + stored.Text, nil
}

// noteShown counts a given value as used if SET shows it.
func (f *forecast) noteShown(name string) {
	for i, a := range f.script.given[:len(f.given)] {
		if a.name == name || variables.ShortName(a.name) == name {
			f.given[i].Used = true
		}
	}
}

func (f *forecast) assign(a assignment, where string) (*variables.Value, error) {
	text, active, err := f.expand(a.value)
	if err != nil {
		return nil, err
	}
	stored := f.table.Set(a.name, text)

	v, isPending := sqlscan.FirstVariable(text)
	switch {
	case !active || !isPending:
	case f.spark: // which would put in nothing, and not wait for the value's use
		f.noteUnset(v.Name, where)
	default:
		f.pending = append(f.pending, pendingValue{assignment: a, stored: stored, where: where})
	}
	return stored, nil
}

// settlePending looks at the pending values that no statement has used, and so none has checked.
func (f *forecast) settlePending() error {
	for _, p := range f.pending {
		if p.stored.Used {
			continue
		}
		// A setting takes effect without being named. A name without a dot is only a variable.
		takesEffect := p.isSetting() && strings.Contains(p.name, ".")
		expand := f.table.Expand
		if takesEffect {
			expand = f.table.ExpandSetting
		}
		text, err := expand(p.stored.Text)
		if err != nil {
			return fmt.Errorf("%s: %w", p.where, err)
		}

		v, found := sqlscan.FirstVariable(text)
		switch {
		case !found:
		case !takesEffect:
			f.warn("%s: nothing sets ${%.80s}, in a value that is never used", p.where, v.Name)
		case f.offline && strings.Contains(v.Name, "."): // such as Java's user.name
			f.warnLeftToServer(v.Name, p.where)
		default:
			f.noteUnset(v.Name, p.where)
		}
	}
	return nil
}
