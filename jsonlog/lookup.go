package jsonlog

import (
	"errors"
	"slices"

	"github.com/goccy/go-json/jsontext"
	json "github.com/goccy/go-json/v2" // unlike the first version, it matches keys in their exact case
)

// A lookup finds the raw values of some paths in a line. One goroutine uses it.
//
// It has three ways, and tries the fastest first: a shape that it has learnt from an earlier line,
// unmarshalling into a struct, and walking a pathTree, which works for any line.
type lookup struct {
	paths  [][]string
	tree   *pathTree
	values [][]byte // empty where a path is missing

	record any               // a struct for the paths, or nil if they do not make one
	fields []*jsontext.Value // its field for each path

	shapes []shape // the newest first
	misses int     // the valid lines that fitted no shape
}

const (
	maxShapes     = 8
	maxShapedLine = 8 << 10
	maxCopiedLine = 256 << 10 // the struct keeps copies of its values, and the tree does not
	learnEvery    = 500       // misses, since learning costs as much as parsing many lines
)

func newLookup(columns []Column) *lookup {
	l := &lookup{values: make([][]byte, len(columns))}
	for _, c := range columns {
		l.paths = append(l.paths, c.Path)
	}
	l.tree = newPathTree(l.paths)
	l.record, l.fields = newPathStruct(l.paths)
	return l
}

// find sets l.values. It takes a line that starts with an opening brace.
func (l *lookup) find(line []byte) error {
	for i := range l.shapes {
		if l.shapes[i].match(line, l.values) {
			return nil
		}
	}
	if err := l.parse(line); err != nil {
		return err
	}

	l.misses++
	timeToLearn := l.misses <= maxShapes || l.misses%learnEvery == 0
	if timeToLearn && len(line) <= maxShapedLine {
		l.learn(line)
	}
	return nil
}

// learn remembers the shape of a valid line, and forgets the oldest if there are too many.
func (l *lookup) learn(line []byte) {
	s, ok := shapeOf(line, l.paths)
	if !ok {
		return
	}
	// A line with an escape or an exponent does not fit even its own shape.
	scratch := make([][]byte, len(l.paths))
	if !s.match(line, scratch) {
		return
	}

	kept := l.shapes[:min(len(l.shapes), maxShapes-1)]
	l.shapes = slices.Insert(kept, 0, s)
}

func (l *lookup) parse(line []byte) error {
	if l.record == nil || len(line) > maxCopiedLine {
		return l.tree.find(line, l.values)
	}

	for _, field := range l.fields {
		*field = (*field)[:0]
	}
	err := json.Unmarshal(line, l.record)
	// A struct is several times as fast as the tree, but takes only an object where it expects one.
	if _, misfit := errors.AsType[*json.SemanticError](err); misfit {
		return l.tree.find(line, l.values)
	}

	for i, field := range l.fields {
		l.values[i] = *field
	}
	return err
}
