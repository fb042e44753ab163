// Package variables works out what a server will make of the ${name} variables in a script.
package variables

import "strings"

// The namespaces. A full name starts with one of them.
const (
	Hivevar  = "hivevar:"
	Hiveconf = "hiveconf:"
	Env      = "env:"
	System   = "system:"
)

// FullName returns a name with its namespace. One that has none is in the given one.
func FullName(name, namespace string) string {
	for _, prefix := range []string{Hivevar, Hiveconf, Env, System} {
		if strings.HasPrefix(name, prefix) {
			return name
		}
	}
	return namespace + name
}

// ShortName returns a full name without its namespace.
func ShortName(fullName string) string {
	_, name, _ := strings.Cut(fullName, ":")
	return name
}

// A Source returns the value that a full name has before the script starts.
type Source func(fullName string) (value string, isSet bool, err error)

// Value is what one assignment gave a variable.
type Value struct {
	Text string
	Used bool // it has filled a variable
}

// Table holds the variables of a session, as they are at one point of a script.
type Table struct {
	source Source
	spark  bool
	values map[string]*Value // by key; nil for a name that the source lacks
	budget int               // the bytes that Expand may still write
}

// NewTable returns a table for a script of so many bytes. It asks source once for each name.
func NewTable(source Source, spark bool, scriptBytes int) *Table {
	return &Table{
		source: source,
		spark:  spark,
		values: map[string]*Value{},
		budget: baseBudget + budgetPerByte*scriptBytes,
	}
}

// key returns where a full name is kept. Spark keeps settings and variables together.
func (t *Table) key(fullName string) string {
	if t.spark && strings.HasPrefix(fullName, Hiveconf) {
		return Hivevar + ShortName(fullName)
	}
	return fullName
}

// Set assigns text as it is.
func (t *Table) Set(fullName, text string) *Value {
	value := &Value{Text: text}
	t.values[t.key(fullName)] = value
	return value
}

// Get returns nil for a name that is not set.
func (t *Table) Get(fullName string) (*Value, error) {
	if value, known := t.values[t.key(fullName)]; known {
		return value, nil
	}
	text, isSet, err := t.source(fullName)
	if err != nil {
		return nil, err
	}
	if !isSet {
		t.values[t.key(fullName)] = nil
		return nil, nil
	}
	return t.Set(fullName, text), nil
}

// use returns the text of the first of the full names that is set.
func (t *Table) use(fullNames ...string) (text string, isSet bool, err error) {
	for _, name := range fullNames {
		value, err := t.Get(name)
		if err != nil {
			return "", false, err
		}
		if value != nil {
			value.Used = true
			return value.Text, true, nil
		}
	}
	return "", false, nil
}

// Has reports whether a name is known to be set. It does not ask the source.
func (t *Table) Has(fullName string) bool { return t.values[t.key(fullName)] != nil }
