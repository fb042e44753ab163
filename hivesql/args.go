package hivesql

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var parameterFlag = regexp.MustCompile(`^-` + namePattern + `$`)

// ParseArgs reads command-line arguments of the form -name value.
// A value is trimmed and loses one pair of quotes around it. An empty one is an error, since it is
// nearly always a shell variable that was not set: a value of two quotes gives the empty string.
func ParseArgs(args []string) (Params, error) {
	params := Params{}
	for pair := range slices.Chunk(args, 2) {
		flag := pair[0]
		if !parameterFlag.MatchString(flag) {
			return nil, fmt.Errorf("%q is not a parameter: write -name value", flag)
		}
		if len(pair) < 2 || strings.TrimSpace(pair[1]) == "" {
			return nil, fmt.Errorf("%s has no value", flag)
		}

		name := strings.TrimPrefix(flag, "-")
		value := trimQuotes(strings.TrimSpace(pair[1]))
		if old, twice := params[name]; twice && old != value {
			return nil, fmt.Errorf("%s is given twice, as %q and %q", flag, old, value)
		}
		params[name] = value
	}
	return params, nil
}

// trimQuotes removes one pair of single or double quotes around value.
func trimQuotes(value string) string {
	if len(value) < 2 {
		return value
	}
	last := len(value) - 1
	startsWithQuote := value[0] == '\'' || value[0] == '"'
	if startsWithQuote && value[last] == value[0] {
		return value[1:last]
	}
	return value
}
