package sqlscan

import (
	"iter"
	"strings"
)

// Variable is one of Hive's ${name} in a text, which it fills from Start to End.
type Variable struct {
	Name       string
	Start, End int
}

// Variables finds what Hive takes for a variable, be it in code or in a string. A name holds no space, $ or },
// so of nested variables it finds the innermost.
func Variables(text string) iter.Seq[Variable] {
	return func(yield func(Variable) bool) {
		for pos := 0; ; {
			offset := strings.Index(text[pos:], "${")
			if offset < 0 {
				return
			}
			start := pos + offset
			nameStart := start + len("${")

			length := strings.IndexAny(text[nameStart:], "}$ ")
			if length < 0 {
				return
			}
			pos = nameStart + length
			if length == 0 || text[pos] != '}' {
				continue
			}
			if !yield(Variable{Name: text[nameStart:pos], Start: start, End: pos + 1}) {
				return
			}
		}
	}
}

// FirstVariable returns the first of [Variables].
func FirstVariable(text string) (v Variable, found bool) {
	for v := range Variables(text) {
		return v, true
	}
	return Variable{}, false
}
