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
	rest := text
	for {
		match := firstName.FindStringSubmatch(rest)
		if match == nil {
			return nil, notNamesError(text, separator)
		}
		names = append(names, unquoteName(match[1]))

		var more bool
		rest, more = strings.CutPrefix(rest[len(match[0]):], separator)
		if !more {
			break
		}
	}
	if rest != "" {
		return nil, notNamesError(text, separator)
	}
	return names, nil
}

func notNamesError(text, separator string) error {
	return fmt.Errorf("%.200q is not names joined by %q: put an unusual name in backticks", text, separator)
}

func unquoteName(name string) string {
	if name[0] != '`' {
		return name
	}
	return strings.ReplaceAll(name[1:len(name)-1], "``", "`")
}

// Table reads "table" or "database.table".
func Table(text string) (database, table string, err error) {
	names, err := Names(text, ".")
	if err != nil || len(names) > 2 {
		return "", "", fmt.Errorf("%.200q is not a table name: "+
			"write table or database.table, with unusual names in backticks", text)
	}
	if len(names) == 1 {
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
