package hivesql

import (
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

// newStatement joins tokens. It drops comments but keeps their line breaks,
// so that the positions in Hive's errors stay right.
func newStatement(tokens []sqlscan.Token) Statement {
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
	leadingSpace, _, _ := strings.Cut(text, sql)
	return Statement{SQL: sql, Line: tokens[0].Line + strings.Count(leadingSpace, "\n")}
}

var setCommand = regexp.MustCompile(`(?is)^set\s+(?:hiveconf:)?([^=\s]+)\s*=\s*(.*)$`)

// Setting returns the name and value that a SET statement assigns.
func (s Statement) Setting() (name, value string, ok bool) {
	match := setCommand.FindStringSubmatch(s.SQL)
	if match == nil {
		return "", "", false
	}
	return match[1], match[2], true
}

var localPathClause = regexp.MustCompile(`(?i)^load\s+data\s+local\b` +
	`|\boverwrite\s+local\s+directory\b` +
	`|^add\s+(?:jar|file|archive)s?\s+(?:file:|[^:\s]+(?:\s|$))`)

// UsesLocalPath reports whether the statement names a local file. The hive program looks for such a file
// on the caller's machine, but HiveServer2 looks for it on the server.
func (s Statement) UsesLocalPath() bool {
	tokens, _ := sqlscan.Scan(s.SQL, sqlscan.Hive)
	withoutStrings := slices.DeleteFunc(tokens, func(t sqlscan.Token) bool { return t.Kind == sqlscan.String })
	return localPathClause.MatchString(newStatement(withoutStrings).SQL)
}
