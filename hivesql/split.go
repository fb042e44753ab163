package hivesql

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// Split cuts a script into statements. It knows strings, backticks, comments, hints and lines that start
// with #. Exit and quit end the script. A command that only Hive's own clients run, source or !, is an error.
func Split(script string) ([]Statement, error) {
	tokens, err := sqlscan.Scan(script, sqlscan.Hive)
	if err != nil {
		return nil, err
	}

	var statements []Statement
	for _, group := range groupByStatement(tokens) {
		s := newStatement(group)
		if isClientCommand(s.SQL) {
			return nil, fmt.Errorf("line %d: %.40q is a command of the local hive program, which a server cannot run",
				s.Line, s.SQL)
		}
		if lacksSemicolon(s.SQL) && slices.ContainsFunc(group, isCommand) {
			return nil, fmt.Errorf("line %d: a semicolon is missing, so the command would swallow the next statement",
				s.Line)
		}
		statements = append(statements, s)
	}
	return statements, nil
}

func isClientCommand(sql string) bool {
	firstWord := strings.ToLower(strings.Fields(sql)[0])
	return firstWord == "source" || firstWord[0] == '!'
}

var (
	statementOnLaterLine = regexp.MustCompile(
		`(?i)\n\s*(?:set|add|dfs|use|select|with|from|insert|load|create|alter|drop|truncate|msck|analyze)\s`)
	setsVariableToSQL = regexp.MustCompile(`(?i)^set\s+[^=\s]+\s*=[\s(]*(?:select|with|from|insert|case)\s`)
)

// lacksSemicolon reports whether a command runs on into another statement.
// A variable that holds SQL may rightly have such lines.
func lacksSemicolon(command string) bool {
	return statementOnLaterLine.MatchString(command) && !setsVariableToSQL.MatchString(command)
}

func isCommand(t sqlscan.Token) bool { return t.Kind == sqlscan.Command }

// RenderScript is [Split] and [Render] together. Lines are those of the template.
// It leaves Hive's own variables unchecked: [NewScript] sees to those too.
func RenderScript(script string, values ...Values) ([]Statement, error) {
	groups, err := scanScript(script, values)
	if err != nil {
		return nil, err
	}

	var statements []Statement
	for _, group := range groups {
		filled, err := renderGroup(group, values)
		if err != nil {
			return nil, err
		}
		statements = append(statements, filled...)
	}
	return statements, nil
}

// scanScript returns the tokens of each statement, if all of them can run and no value is missing.
func scanScript(script string, values []Values) ([][]sqlscan.Token, error) {
	if _, err := Split(script); err != nil {
		return nil, err
	}
	tokens, _ := sqlscan.Scan(script, sqlscan.Hive) // Split has checked it
	groups := groupByStatement(tokens)
	return groups, checkMissing(slices.Concat(groups...), values)
}

// renderGroup fills the tokens of one statement.
func renderGroup(group []sqlscan.Token, values []Values) ([]Statement, error) {
	text, err := fillTokens(group, sqlscan.Hive, values)
	if err != nil {
		return nil, err
	}

	// Split again, since Raw SQL may hold comments, or several statements.
	line := newStatement(group).Line
	statements, err := Split(text)
	if err != nil {
		return nil, fmt.Errorf("line %d: once filled, its %w", line, err)
	}
	for i := range statements {
		statements[i].Line = line
	}
	return statements, nil
}

// groupByStatement returns the tokens of each statement that is not empty, up to an exit or quit.
func groupByStatement(tokens []sqlscan.Token) [][]sqlscan.Token {
	var groups [][]sqlscan.Token
	for len(tokens) > 0 {
		var group []sqlscan.Token
		group, tokens = cutAtSemicolon(tokens)

		sql := strings.ToLower(newStatement(group).SQL)
		if sql == "exit" || sql == "quit" {
			break
		}
		if sql != "" {
			groups = append(groups, group)
		}
	}
	return groups
}

func cutAtSemicolon(tokens []sqlscan.Token) (before, after []sqlscan.Token) {
	for i, t := range tokens {
		if t.Kind == sqlscan.End {
			return tokens[:i], tokens[i+1:]
		}
	}
	return tokens, nil
}
