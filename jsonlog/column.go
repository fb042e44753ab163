package jsonlog

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
)

// Column says where in a line a value is.
type Column struct {
	Name string
	// Path has a key for each level of nesting.
	Path []string
	// Optional allows that no line holds the path.
	Optional bool
	// Type, if set, is a Hive type that the value must fit, and gives it its kind. Otherwise it is a string.
	Type hivesql.Type
}

// The grammar of a list of columns.
const (
	quotedKey = `"[^"]*"`
	// A bare key holds a mark only after a backslash, and has no space at either end.
	edgeChar   = `(?:\\.|[^\\.,="?\s])`
	innerChar  = `(?:\\.|[^\\.,="?])`
	bareKey    = edgeChar + `(?:` + innerChar + `*` + edgeChar + `)?`
	keyPattern = `(?:` + quotedKey + `|` + bareKey + `)`

	// Each of these three captures one group.
	namePattern     = `(?:([^=,."\\\s]+)\s*=\s*)?`
	pathPattern     = `(?:\$\.)?(` + keyPattern + `(?:\.` + keyPattern + `)*)`
	optionalPattern = `(\??)`
)

var (
	columnSpec  = regexp.MustCompile(`(?s)^\s*` + namePattern + pathPattern + optionalPattern + `\s*(?:,|$)`)
	pathKey     = regexp.MustCompile(`(?s)` + keyPattern)
	escapedChar = regexp.MustCompile(`(?s)\\(.)`)
)

// ParseColumns reads a list such as `user=data.userid, data.appid, host="host.name", coupon=data.coupon?`.
// Without a name, a column takes that of its last key. A key with a dot, comma or other mark goes in double
// quotes, or has a backslash before the mark. A question mark makes the column optional.
func ParseColumns(list string) ([]Column, error) {
	var columns []Column
	for {
		column, rest, err := cutColumn(list)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
		if rest == "" {
			return columns, nil
		}
		list = rest
	}
}

// cutColumn takes the first column off a list.
func cutColumn(list string) (c Column, rest string, err error) {
	const whole, name, path, questionMark = 0, 1, 2, 3 // the groups of columnSpec
	match := columnSpec.FindStringSubmatch(list)
	if match == nil {
		return Column{}, "", fmt.Errorf("expected name=path at %.60q", list)
	}

	c = Column{Name: match[name], Path: splitPath(match[path]), Optional: match[questionMark] != ""}
	if c.Name == "" {
		c.Name = c.Path[len(c.Path)-1]
	}
	return c, strings.TrimSpace(list[len(match[whole]):]), nil
}

// splitPath returns the keys of a path, without their quotes and backslashes.
func splitPath(path string) []string {
	keys := pathKey.FindAllString(path, -1)
	for i, key := range keys {
		if key[0] == '"' {
			keys[i] = key[1 : len(key)-1]
		} else {
			keys[i] = escapedChar.ReplaceAllString(key, "$1")
		}
	}
	return keys
}

func hiveColumns(columns []Column) []hivesql.Column {
	converted := make([]hivesql.Column, len(columns))
	for i, c := range columns {
		converted[i] = hivesql.Column{Name: c.Name, Type: c.Type}
	}
	return converted
}

// checkSeen fails if no line held the path of a column that is not optional.
func checkSeen(columns []Column, seen []bool) error {
	var never []string
	for i, c := range columns {
		if !seen[i] && !c.Optional {
			never = append(never, strings.Join(c.Path, "."))
		}
	}
	if never != nil {
		return fmt.Errorf("no line holds %s: check the spelling and letter case, "+
			"or make the column optional (name=path?)", strings.Join(never, ", "))
	}
	return nil
}
