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

const keyPattern = `(?:"[^"]*"|(?:\\.|[^\\.,="?\s])(?:(?:\\.|[^\\.,="?])*(?:\\.|[^\\.,="?\s]))?)`

var (
	columnSpec = regexp.MustCompile(`(?s)^\s*(?:([^=,."\\\s]+)\s*=\s*)?(?:\$\.)?(` + keyPattern + `(?:\.` + keyPattern + `)*)(\??)\s*(?:,|$)`)
	key        = regexp.MustCompile(`(?s)` + keyPattern)
	escaped    = regexp.MustCompile(`(?s)\\(.)`)
)

// ParseColumns reads a list such as `user=data.userid, data.appid, host="host.name", coupon=data.coupon?`.
// Without a name, a column takes that of its last key. A key with a dot, comma or other mark goes in double
// quotes, or has a backslash before the mark. A question mark makes the column optional.
func ParseColumns(list string) ([]Column, error) {
	var columns []Column
	for rest := list; len(columns) == 0 || rest != ""; {
		m := columnSpec.FindStringSubmatch(rest)
		if m == nil {
			return nil, fmt.Errorf("expected name=path at %.60q", rest)
		}
		c := Column{Name: m[1], Optional: m[3] != ""}
		for _, k := range key.FindAllString(m[2], -1) {
			if k[0] == '"' {
				c.Path = append(c.Path, k[1:len(k)-1])
			} else {
				c.Path = append(c.Path, escaped.ReplaceAllString(k, "$1"))
			}
		}
		if c.Name == "" {
			c.Name = c.Path[len(c.Path)-1]
		}
		columns, rest = append(columns, c), strings.TrimSpace(rest[len(m[0]):])
	}
	return columns, nil
}

func hiveColumns(columns []Column) []hivesql.Column {
	converted := make([]hivesql.Column, len(columns))
	for i, c := range columns {
		converted[i] = hivesql.Column{Name: c.Name, Type: c.Type}
	}
	return converted
}

// checkSeen finds the paths that no line held.
func checkSeen(columns []Column, seen []bool) error {
	var never []string
	for i, c := range columns {
		if !seen[i] && !c.Optional {
			never = append(never, strings.Join(c.Path, "."))
		}
	}
	if never != nil {
		return fmt.Errorf("no line holds %s: check the spelling and letter case, or make the column optional (name=path?)", strings.Join(never, ", "))
	}
	return nil
}
