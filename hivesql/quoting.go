package hivesql

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// A value is encoded for its place in the template, but the server fills variables afterwards, and one that holds
// a quote moves that place. So a statement is also filled in the other order: each placeholder must keep its place,
// and both orders must give the same text.

var errQuotingChanged = errors.New("a variable changes how a {$name} placeholder is read, " +
	"so its value might not stay a value: write a placeholder and its quotes in the script itself, " +
	"and not in a variable's value or name")

// newSteps fills the tokens of one statement, which Raw SQL can make several.
func newSteps(file string, group []sqlscan.Token, values []Values) ([]step, error) {
	statements, err := renderGroup(group, values)
	if err != nil {
		return nil, err
	}
	steps := make([]step, len(statements))
	for i, statement := range statements {
		steps[i] = step{Statement: statement, file: file}
	}

	hasVariables := slices.ContainsFunc(steps, func(s step) bool { return strings.Contains(s.SQL, "${") })
	hasValues := slices.ContainsFunc(parameters(group), func(p Parameter) bool {
		v, _ := lookup(values, p.Name)
		return !v.raw
	})
	if !hasVariables || !hasValues {
		return steps, nil
	}

	templates, err := renderGroup(group, []Values{onlyRaw(values)})
	if err != nil || len(templates) != len(steps) {
		return nil, fmt.Errorf("line %d: %w", steps[0].Line, errQuotingChanged)
	}
	for i, template := range templates {
		steps[i].template = template.SQL
	}
	return steps, nil
}

// onlyRaw fills the placeholders that have Raw values, and leaves the others.
type onlyRaw []Values

func (o onlyRaw) lookup(name string) (value, bool) {
	if v, _ := lookup(o, name); v.raw {
		return v, true
	}
	return value{text: "{$" + name + "}", raw: true}, true
}

func (onlyRaw) names() iter.Seq[string] { return slices.Values([]string(nil)) }

var (
	// commandWithVariables matches the commands that are not SQL, and in which Hive fills variables.
	commandWithVariables = regexp.MustCompile(`(?i)^(?:set|add|dfs|delete\s+(?:jar|file|archive)s?)\s`)
	// placeholderInName matches ${log_{$month}}, but not ${$price}, which is a dollar sign before a value.
	placeholderInName = regexp.MustCompile(`\$\{[^}$ ]*\{[ \t]*\$`)
)

// checkQuoting takes a statement's template, the same with its variables filled, and the text that the server will run.
func checkQuoting(template, expanded, want string, values []Values) error {
	before, _ := scanStatement(template) // it has been scanned as part of its script
	after, err := scanStatement(expanded)
	if err != nil || !samePlaces(before, after) {
		return errQuotingChanged
	}
	got, err := fillTokens(after, sqlscan.Hive, values)
	if err != nil {
		return errQuotingChanged
	}

	// Scanning changes line breaks, and a command's semicolons need no escape once the script is cut.
	normalize := strings.NewReplacer("\r\n", "\n", "\r", "\n", `\;`, ";").Replace
	if normalize(got) != normalize(want) {
		return errQuotingChanged
	}
	return nil
}

// scanStatement scans one statement of a script that is already cut, so a command is one token whatever it holds.
func scanStatement(sql string) ([]sqlscan.Token, error) {
	if commandWithVariables.MatchString(sql) {
		return []sqlscan.Token{{Kind: sqlscan.Command, Text: sql}}, nil
	}
	return sqlscan.Scan(sql, sqlscan.Hive)
}

// samePlaces reports whether filling variables has left every placeholder in its kind of token, and added none.
func samePlaces(before, after []sqlscan.Token) bool {
	namesVariable := func(t sqlscan.Token) bool {
		return t.Kind != sqlscan.Comment && placeholderInName.MatchString(t.Text)
	}
	return slices.Equal(places(before), places(after)) && !slices.ContainsFunc(after, namesVariable)
}

// A place is a placeholder, with the kind of token in which it stands.
type place struct {
	placeholder string
	kind        sqlscan.Kind
}

// places lists the placeholders outside comments, in order.
func places(tokens []sqlscan.Token) []place {
	var found []place
	for _, t := range tokens {
		if t.Kind == sqlscan.Comment {
			continue
		}
		for _, text := range placeholder.FindAllString(t.Text, -1) {
			found = append(found, place{placeholder: text, kind: t.Kind})
		}
	}
	return found
}
