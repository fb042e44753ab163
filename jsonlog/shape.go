package jsonlog

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/goccy/go-json/jsontext"
)

// A shape is a valid line with holes where its scalars were. Logs repeat a few shapes, and a line that
// fills one with plain scalars is valid too, so it needs no parsing.
type shape struct {
	holes []hole
	end   string
}

type hole struct {
	before  string
	columns []int // those whose path leads here
}

// shapeOf takes a valid line. It fails if a path leads to an object or array.
func shapeOf(line []byte, paths [][]string) (s shape, ok bool) {
	d, done := jsontext.NewDecoder(bytes.NewBuffer(line)), 0
	for kind := d.PeekKind(); kind != 0; kind = d.PeekKind() {
		parent, tokens := d.StackIndex(d.StackDepth())
		if kind == '{' || kind == '[' || kind == '}' || kind == ']' || parent == '{' && tokens%2 == 0 {
			_, err := d.ReadToken()
			if err != nil || (kind == '}' || kind == ']') && len(columnsAt(d, paths)) > 0 {
				return s, false
			}
			continue
		}
		value, err := d.ReadValue()
		if err != nil {
			return s, false
		}
		end := int(d.InputOffset())
		s.holes, done = append(s.holes, hole{string(line[done : end-len(value)]), columnsAt(d, paths)}), end
	}
	s.end = string(line[done:])
	return s, true
}

// columnsAt returns the paths that lead to the value just read.
func columnsAt(d *jsontext.Decoder, paths [][]string) (columns []int) {
	for level := range d.StackDepth() + 1 {
		if kind, _ := d.StackIndex(level); kind == '[' {
			return nil
		}
	}
	here := slices.Collect(d.StackPointer().Tokens())
	for i, path := range paths {
		if slices.Equal(path, here) {
			columns = append(columns, i)
		}
	}
	return columns
}

// match sets values, which mean nothing if it fails.
func (s *shape) match(line []byte, values [][]byte) bool {
	clear(values)
	for _, h := range s.holes {
		if len(line) <= len(h.before) || string(line[:len(h.before)]) != h.before {
			return false
		}
		line = line[len(h.before):]
		n := plainScalar(line)
		if n == 0 {
			return false
		}
		for _, i := range h.columns {
			values[i] = line[:n]
		}
		line = line[n:]
	}
	return string(line) == s.end
}

// plainScalar returns the length of the scalar that starts b, or 0 if it is invalid or has an escape or exponent.
func plainScalar(b []byte) int {
	switch b[0] {
	case '"':
		var bits byte
		for i, c := range b[1:] {
			if c == '"' && (bits < utf8.RuneSelf || utf8.Valid(b[1:i+1])) {
				return i + 2
			} else if c == '"' || c == '\\' || c < ' ' {
				break
			}
			bits |= c
		}
	case 't', 'f', 'n':
		for _, word := range [...]string{"true", "false", "null"} {
			if bytes.HasPrefix(b, []byte(word)) {
				return len(word)
			}
		}
	default:
		return plainNumber(b)
	}
	return 0
}

func plainNumber(b []byte) int {
	start := 0
	if b[0] == '-' {
		start = 1
	}
	end := digitsFrom(b, start)
	if end == start || b[start] == '0' && end > start+1 {
		return 0
	}
	if end < len(b) && b[end] == '.' {
		if start, end = end+1, digitsFrom(b, end+1); end == start {
			return 0
		}
	}
	return end
}

func digitsFrom(b []byte, i int) int {
	for i < len(b) && b[i]-'0' <= 9 {
		i++
	}
	return i
}
