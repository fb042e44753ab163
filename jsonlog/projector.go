package jsonlog

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-json/jsontext"

	"github.com/hivebridge/hivebridge/internal/hivetype"
	"github.com/hivebridge/hivebridge/transfer"
)

// A projector turns lines into the text of their columns. One goroutine uses it.
type projector struct {
	*lookup
	types   []hivetype.Scalar
	missing [][]byte
	seen    []bool

	fields   [][]byte
	reworded []byte // the fields that differ from their JSON
}

func newProjector(columns []Column, missing *string) (*projector, error) {
	if len(columns) == 0 || slices.ContainsFunc(columns, func(c Column) bool { return len(c.Path) == 0 }) {
		return nil, errors.New("jsonlog: there must be a column, and each needs a path")
	}
	n := len(columns)
	p := &projector{lookup: newLookup(columns), missing: make([][]byte, n), seen: make([]bool, n), fields: make([][]byte, n)}
	for i, c := range columns {
		typ, err := hivetype.NewScalar(c.Type)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", c.Name, err)
		}
		if p.types = append(p.types, typ); missing != nil && typ.Kind == transfer.KindString {
			p.missing[i] = append([]byte{}, *missing...)
		}
	}
	return p, nil
}

// dropBuffers lets go of the memory that a long line has claimed.
func (p *projector) dropBuffers() {
	clear(p.values)
	clear(p.fields)
	p.reworded = nil
}

// project takes a trimmed line. The fields, in which nil is NULL, are valid until the next call.
func (p *projector) project(line []byte) ([][]byte, error) {
	switch line[0] {
	case '{':
	case '[':
		return nil, errArray
	default:
		return nil, fmt.Errorf("the line %.60q is not a JSON object", line)
	}
	if err := p.find(line); err != nil {
		return nil, errors.New("the line is not valid JSON: " + strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	p.reworded = p.reworded[:0]
	for i, raw := range p.values {
		p.seen[i] = p.seen[i] || len(raw) > 0
		switch {
		case len(raw) == 0 || raw[0] == 'n':
			p.fields[i] = p.missing[i]
		case raw[0] == '"' && bytes.IndexByte(raw, '\\') < 0:
			p.fields[i] = raw[1 : len(raw)-1]
		case raw[0] == '"' || raw[0] == '{' || raw[0] == '[':
			p.fields[i] = p.reword(raw)
		default:
			p.fields[i] = raw
		}
	}
	return p.fields, nil
}

// reword unescapes a string, or compacts an object or array. The value is valid, so nothing can fail.
func (p *projector) reword(raw jsontext.Value) []byte {
	start := len(p.reworded)
	if raw[0] == '"' {
		p.reworded, _ = jsontext.AppendUnquote(p.reworded, raw)
	} else {
		p.reworded, _ = jsontext.AppendFormat(p.reworded, []byte(raw), jsontext.PreserveRawStrings(true))
	}
	return p.reworded[start:]
}
