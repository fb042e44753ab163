package transfer

import (
	"fmt"
	"strings"
)

// Column describes one column of a source.
type Column struct {
	Name string
	Kind Kind
	// Precision and Scale are the digits of a decimal column, in all and after the point. Zero if not known.
	Precision, Scale int
}

// Schema is a source's columns, in order.
type Schema []Column

// Strings returns a schema of string columns.
func Strings(names ...string) Schema {
	s := make(Schema, len(names))
	for i, name := range names {
		s[i] = Column{Name: name, Kind: KindString}
	}
	return s
}

// Names returns the columns' names.
func (s Schema) Names() []string {
	names := make([]string, len(s))
	for i, c := range s {
		names[i] = c.Name
	}
	return names
}

// Index finds a column. An exact match wins; otherwise letter case is ignored, because Hive reports names
// in lower case. It is an error if no column, or more than one, has the name.
func (s Schema) Index(name string) (int, error) {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		found := -1
		for i, c := range s {
			if !same(c.Name, name) {
				continue
			}
			if found >= 0 {
				return -1, fmt.Errorf("columns %d and %d are both called %q", found+1, i+1, name)
			}
			found = i
		}
		if found >= 0 {
			return found, nil
		}
	}
	return -1, fmt.Errorf("there is no column %q among %s", name, strings.Join(s.Names(), ", "))
}

// Row is one value for each column of a schema.
type Row []Value
