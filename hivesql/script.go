package hivesql

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// Statement is one statement of a script, without comments or its semicolon.
type Statement struct {
	SQL  string
	Line int // where it starts
}

// Split cuts a script into statements. It knows strings, backticks, comments, hints and lines that start
// with #. Exit and quit end the script. A command that only Hive's own clients run, source or !, is an error.
func Split(script string) ([]Statement, error) {
	tokens, err := sqlscan.Scan(script, sqlscan.Hive)
	if err != nil {
		return nil, err
	}
	var statements []Statement
	for _, group := range untilExit(tokens) {
		s := join(group)
		if word := firstWord(s.SQL); word == "source" || word[0] == '!' {
			return nil, fmt.Errorf("line %d: %.40q is a command of the local hive program, which a server cannot run", s.Line, s.SQL)
		}
		if swallowed.MatchString(s.SQL) && !holdsSQL.MatchString(s.SQL) && slices.ContainsFunc(group, isCommand) {
			return nil, fmt.Errorf("line %d: a semicolon is missing, so the command would swallow the next statement", s.Line)
		}
		statements = append(statements, s)
	}
	return statements, nil
}

var (
	swallowed = regexp.MustCompile(`(?i)\n\s*(?:set|add|dfs|use|select|with|from|insert|load|create|alter|drop|truncate|msck|analyze)\s`)
	holdsSQL  = regexp.MustCompile(`(?i)^set\s+[^=\s]+\s*=[\s(]*(?:select|with|from|insert|case)\s`)
)

func isCommand(t sqlscan.Token) bool { return t.Kind == sqlscan.Command }

// RenderScript is [Split] and [Render] together. Lines are those of the template.
func RenderScript(script string, values ...Values) ([]Statement, error) {
	if _, err := Split(script); err != nil {
		return nil, err
	}
	tokens, _ := sqlscan.Scan(script, sqlscan.Hive) // Split has checked it
	groups := untilExit(tokens)
	if err := checkMissing(slices.Concat(groups...), values); err != nil {
		return nil, err
	}
	var statements []Statement
	for _, group := range groups {
		text, err := fillAll(group, sqlscan.Hive, values)
		if err != nil {
			return nil, err
		}
		line := join(group).Line
		filled, err := Split(text) // raw SQL may hold comments, or several statements
		if err != nil {
			return nil, fmt.Errorf("line %d: once filled, its %w", line, err)
		}
		for _, s := range filled {
			statements = append(statements, Statement{s.SQL, line})
		}
	}
	return statements, nil
}

// untilExit returns the tokens of each statement that is not empty.
func untilExit(tokens []sqlscan.Token) [][]sqlscan.Token {
	var groups [][]sqlscan.Token
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t sqlscan.Token) bool { return t.Kind == sqlscan.End })
		if end < 0 {
			end = len(tokens)
		}
		switch strings.ToLower(join(tokens[:end]).SQL) {
		case "exit", "quit":
			return groups
		case "":
		default:
			groups = append(groups, tokens[:end])
		}
		tokens = tokens[min(end+1, len(tokens)):]
	}
	return groups
}

// join keeps the line breaks of comments, so that the positions in Hive's errors stay right.
func join(tokens []sqlscan.Token) Statement {
	var b strings.Builder
	for _, t := range tokens {
		switch t.Kind {
		case sqlscan.Comment:
			b.WriteString(" " + strings.Repeat("\n", strings.Count(t.Text, "\n")))
		case sqlscan.Command:
			b.WriteString(strings.ReplaceAll(t.Text, `\;`, ";"))
		default:
			b.WriteString(t.Text)
		}
	}
	text := b.String()
	sql := strings.TrimSpace(text)
	if sql == "" {
		return Statement{}
	}
	space, _, _ := strings.Cut(text, sql)
	return Statement{sql, tokens[0].Line + strings.Count(space, "\n")}
}

func firstWord(sql string) string { return strings.ToLower(strings.Fields(sql)[0]) }

var (
	setting = regexp.MustCompile(`(?is)^set\s+(?:hiveconf:)?([^=\s]+)\s*=\s*(.*)$`)
	local   = regexp.MustCompile(`(?i)^load\s+data\s+local\b|\boverwrite\s+local\s+directory\b|^add\s+(?:jar|file|archive)s?\s+(?:file:|[^:\s]+(?:\s|$))`)
)

// Setting returns the name and value that a SET statement assigns.
func (s Statement) Setting() (name, value string, ok bool) {
	if m := setting.FindStringSubmatch(s.SQL); m != nil {
		return m[1], m[2], true
	}
	return "", "", false
}

// UsesLocalPath reports whether the statement names a local file. Under the hive program that was on the
// caller's machine. Through HiveServer2 it is on the server.
func (s Statement) UsesLocalPath() bool {
	tokens, _ := sqlscan.Scan(s.SQL, sqlscan.Hive)
	return local.MatchString(join(slices.DeleteFunc(tokens, func(t sqlscan.Token) bool { return t.Kind == sqlscan.String })).SQL)
}
