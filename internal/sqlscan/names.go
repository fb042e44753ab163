package sqlscan

import (
	"fmt"
	"regexp"
	"strings"
)

// NamePattern matches one name, bare or in backticks.
const NamePattern = "(?:`(?:[^`]|``)+`|[\\pL\\pN_$]+)"

var firstName = regexp.MustCompile(`^\s*(` + NamePattern + `)\s*`)

// Names reads names written as in SQL and joined by separator, such as "db.`my table`" or "a, b".
func Names(text, separator string) ([]string, error) {
	var names []string
	for rest, more := text, true; more; {
		m := firstName.FindStringSubmatch(rest)
		if m != nil {
			rest, more = strings.CutPrefix(rest[len(m[0]):], separator)
		}
		if m == nil || !more && rest != "" {
			return nil, fmt.Errorf("%.200q is not names joined by %q: put an unusual name in backticks", text, separator)
		}
		name := m[1]
		if name[0] == '`' {
			name = strings.ReplaceAll(name[1:len(name)-1], "``", "`")
		}
		names = append(names, name)
	}
	return names, nil
}

// Table reads "table" or "database.table".
func Table(text string) (database, table string, err error) {
	names, err := Names(text, ".")
	switch {
	case err != nil || len(names) > 2:
		return "", "", fmt.Errorf("%.200q is not a table name: write table or database.table, with unusual names in backticks", text)
	case len(names) == 1:
		return "", names[0], nil
	}
	return names[0], names[1], nil
}

// Backtick quotes names, and joins them with dots. Empty ones are left out.
func Backtick(names ...string) string {
	var quoted []string
	for _, name := range names {
		if name != "" {
			quoted = append(quoted, "`"+strings.ReplaceAll(name, "`", "``")+"`")
		}
	}
	return strings.Join(quoted, ".")
}
