package hivesql

import (
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// Values fill placeholders. They are [Params], [Typed] or [Raw]. Of two with one name, the later wins.
type Values interface {
	lookup(name string) (v value, ok bool)
	names() iter.Seq[string]
}

// A value is what fills one placeholder.
type value struct {
	text    string
	raw     bool
	literal *Literal // of a typed value
}

// Params are values that stay text. A bare placeholder takes a name too, so for input from outside use [Typed].
type Params map[string]string

func (p Params) lookup(name string) (value, bool) {
	text, ok := p[name]
	return value{text: text}, ok
}

func (p Params) names() iter.Seq[string] { return maps.Keys(p) }

// Raw are pieces of trusted SQL, which go in as they are.
type Raw map[string]string

func (r Raw) lookup(name string) (value, bool) {
	text, ok := r[name]
	return value{text: text, raw: true}, ok
}

func (r Raw) names() iter.Seq[string] { return maps.Keys(r) }

const namePattern = `[\pL\pN_][\pL\pN_.-]*`

// placeholder matches {$name}, and captures the name.
var placeholder = regexp.MustCompile(`\{[ \t]*\$[ \t]*(` + namePattern + `)[ \t]*\}`)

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
	positions := map[string]int{} // in found, by name
	record := func(name string, line int) {
		i, seen := positions[name]
		if !seen {
			positions[name] = len(found)
			found = append(found, Parameter{Name: name, Lines: []int{line}})
			return
		}
		if lines := found[i].Lines; lines[len(lines)-1] != line {
			found[i].Lines = append(found[i].Lines, line)
		}
	}

	for _, t := range tokens {
		if t.Kind == sqlscan.Comment {
			continue
		}
		line := t.Line
		for text := range strings.Lines(t.Text) {
			for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
				record(match[1], line)
			}
			line++
		}
	}
	return found
}

// MissingError lists every parameter that has no value.
type MissingError struct{ Parameters []Parameter }

// maxLinesShown is how many lines of each parameter a MissingError prints.
const maxLinesShown = 5

// Error names each parameter, with its first lines.
func (e *MissingError) Error() string {
	var parts []string
	for _, p := range e.Parameters {
		var lines []string
		for _, n := range p.Lines[:min(len(p.Lines), maxLinesShown)] {
			lines = append(lines, strconv.Itoa(n))
		}
		parts = append(parts, fmt.Sprintf("{$%s} (line %s)", p.Name, strings.Join(lines, ", ")))
	}
	return "no value for " + strings.Join(parts, ", ")
}

// lookup returns the last value that has this name.
func lookup(values []Values, name string) (value, bool) {
	for _, v := range slices.Backward(values) {
		if v == nil {
			continue
		}
		if found, ok := v.lookup(name); ok {
			return found, true
		}
	}
	return value{}, false
}

func checkMissing(tokens []sqlscan.Token, values []Values) error {
	missing := slices.DeleteFunc(parameters(tokens), func(p Parameter) bool {
		_, ok := lookup(values, p.Name)
		return ok
	})
	if len(missing) > 0 {
		return &MissingError{Parameters: missing}
	}
	return nil
}
