package hivesql

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// Values fill placeholders. They are [Params] or [Raw]. Of two with one name, the later wins.
type Values interface {
	lookup(name string) (text string, raw, ok bool)
}

// Params are values that stay text.
type Params map[string]string

func (p Params) lookup(name string) (string, bool, bool) { text, ok := p[name]; return text, false, ok }

// Raw are pieces of trusted SQL, which go in as they are.
type Raw map[string]string

func (r Raw) lookup(name string) (string, bool, bool) { text, ok := r[name]; return text, true, ok }

const namePattern = `[\pL\pN_][\pL\pN_.-]*`

var (
	placeholder = regexp.MustCompile(`\{[ \t]*\$[ \t]*(` + namePattern + `)[ \t]*\}`)
	argument    = regexp.MustCompile(`^-` + namePattern + `$`)
)

// Parameter is a name that a template uses.
type Parameter struct {
	Name  string
	Lines []int
}

// Parameters lists the placeholders of a Hive script outside its comments, in order of first use.
func Parameters(script string) ([]Parameter, error) {
	tokens, err := sqlscan.Scan(script, sqlscan.Hive)
	return parameters(tokens), err
}

func parameters(tokens []sqlscan.Token) []Parameter {
	var found []Parameter
	index := map[string]int{}
	for _, t := range tokens {
		if t.Kind == sqlscan.Comment {
			continue
		}
		number := t.Line
		for line := range strings.Lines(t.Text) {
			for _, m := range placeholder.FindAllStringSubmatch(line, -1) {
				if _, seen := index[m[1]]; !seen {
					index[m[1]], found = len(found), append(found, Parameter{Name: m[1]})
				}
				if p := &found[index[m[1]]]; len(p.Lines) == 0 || p.Lines[len(p.Lines)-1] != number {
					p.Lines = append(p.Lines, number)
				}
			}
			number++
		}
	}
	return found
}

// MissingError lists every parameter that has no value.
type MissingError struct{ Parameters []Parameter }

// Error names each parameter, with its first lines.
func (e *MissingError) Error() string {
	var parts []string
	for _, p := range e.Parameters {
		var lines []string
		for _, n := range p.Lines[:min(len(p.Lines), 5)] {
			lines = append(lines, strconv.Itoa(n))
		}
		parts = append(parts, fmt.Sprintf("{$%s} (line %s)", p.Name, strings.Join(lines, ", ")))
	}
	return "no value for " + strings.Join(parts, ", ")
}

func lookup(values []Values, name string) (text string, raw, ok bool) {
	for _, v := range slices.Backward(values) {
		if v == nil {
			continue
		}
		if text, raw, ok := v.lookup(name); ok {
			return text, raw, true
		}
	}
	return "", false, false
}

func checkMissing(tokens []sqlscan.Token, values []Values) error {
	missing := slices.DeleteFunc(parameters(tokens), func(p Parameter) bool {
		_, _, ok := lookup(values, p.Name)
		return ok
	})
	if len(missing) > 0 {
		return &MissingError{missing}
	}
	return nil
}

// ParseArgs reads command-line arguments of the form -name value.
// A value is trimmed and loses one pair of quotes around it. An empty one is an error, since it is
// nearly always a shell variable that was not set: a value of two quotes gives the empty string.
func ParseArgs(args []string) (Params, error) {
	params := Params{}
	for pair := range slices.Chunk(args, 2) {
		if !argument.MatchString(pair[0]) {
			return nil, fmt.Errorf("%q is not a parameter: write -name value", pair[0])
		}
		if len(pair) < 2 || strings.TrimSpace(pair[1]) == "" {
			return nil, fmt.Errorf("%s has no value", pair[0])
		}
		name, value := pair[0][1:], strings.TrimSpace(pair[1])
		if n := len(value); n >= 2 && value[0] == value[n-1] && (value[0] == '\'' || value[0] == '"') {
			value = value[1 : n-1]
		}
		if old, twice := params[name]; twice && old != value {
			return nil, fmt.Errorf("%s is given twice, as %q and %q", pair[0], old, value)
		}
		params[name] = value
	}
	return params, nil
}
