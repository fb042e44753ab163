package jsonlog

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/goccy/go-json/jsontext"
	json "github.com/goccy/go-json/v2" // unlike the first version, it matches keys in their exact case
)

// A lookup finds the raw values of some paths in a line. One goroutine uses it.
type lookup struct {
	paths  [][]string
	tree   *pathTree
	values [][]byte // empty where a path is missing

	record any               // a struct for the paths, or nil if they do not make one
	fields []*jsontext.Value // its field for each path

	shapes []shape // the newest first
	misses int
}

const (
	maxShapes     = 8
	maxShapedLine = 8 << 10
	maxCopiedLine = 256 << 10 // the struct keeps copies of its values, and the tree does not
	learnEvery    = 500       // misses, since learning costs as much as parsing many lines
)

var plainKey = regexp.MustCompile(`^[\pL\pN_@$][\pL\pN_@$. /:-]*$`)

func newLookup(columns []Column) *lookup {
	l := &lookup{values: make([][]byte, len(columns))}
	for _, c := range columns {
		l.paths = append(l.paths, c.Path)
	}
	l.tree = newPathTree(l.paths)
	typ, ok := structFor(l.paths)
	if !ok {
		return l
	}
	record := reflect.New(typ)
	for _, path := range l.paths {
		field := record.Elem()
		for _, key := range path {
			field = field.FieldByName(fieldName(key))
		}
		l.fields = append(l.fields, field.Addr().Interface().(*jsontext.Value))
	}
	l.record = record.Interface()
	return l
}

func fieldName(key string) string { return fmt.Sprintf("K%x", key) }

// structFor fails if a key cannot be a tag, or if one path lies inside another's value.
func structFor(paths [][]string) (reflect.Type, bool) {
	if slices.ContainsFunc(paths, func(p []string) bool { return len(p) == 0 }) {
		return reflect.TypeFor[jsontext.Value](), !slices.ContainsFunc(paths, func(p []string) bool { return len(p) > 0 })
	}
	var keys []string
	below := map[string][][]string{}
	for _, p := range paths {
		if below[p[0]] == nil {
			keys = append(keys, p[0])
		}
		below[p[0]] = append(below[p[0]], p[1:])
	}
	fields := make([]reflect.StructField, len(keys))
	for i, key := range keys {
		typ, ok := structFor(below[key])
		if !ok || !plainKey.MatchString(key) {
			return nil, false
		}
		fields[i] = reflect.StructField{Name: fieldName(key), Type: typ, Tag: reflect.StructTag(`json:"` + key + `"`)}
	}
	return reflect.StructOf(fields), true
}

// find takes a line that starts with an opening brace.
func (l *lookup) find(line []byte) error {
	for i := range l.shapes {
		if l.shapes[i].match(line, l.values) {
			return nil
		}
	}
	if err := l.parse(line); err != nil {
		return err
	}
	if l.misses++; (l.misses <= maxShapes || l.misses%learnEvery == 0) && len(line) <= maxShapedLine {
		if s, ok := shapeOf(line, l.paths); ok && s.match(line, make([][]byte, len(l.paths))) {
			l.shapes = slices.Insert(l.shapes[:min(len(l.shapes), maxShapes-1)], 0, s)
		}
	}
	return nil
}

func (l *lookup) parse(line []byte) error {
	if l.record != nil && len(line) <= maxCopiedLine {
		for _, v := range l.fields {
			*v = (*v)[:0]
		}
		// A struct is several times as fast as the tree, but takes only an object where it expects one.
		err := json.Unmarshal(line, l.record)
		if _, otherShape := errors.AsType[*json.SemanticError](err); !otherShape {
			for i, v := range l.fields {
				l.values[i] = *v
			}
			return err
		}
	}
	return l.tree.find(line, l.values)
}
