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
	missing [][]byte // for each column, what stands for a missing value
	seen    []bool   // for each column, whether any line has held its path

	fields  [][]byte
	decoded []byte // the fields that differ from their JSON
}

func newProjector(columns []Column, missing *string) (*projector, error) {
	hasNoPath := func(c Column) bool { return len(c.Path) == 0 }
	if len(columns) == 0 || slices.ContainsFunc(columns, hasNoPath) {
		return nil, errors.New("jsonlog: there must be a column, and each needs a path")
	}

	p := &projector{
		lookup:  newLookup(columns),
		missing: make([][]byte, len(columns)),
		seen:    make([]bool, len(columns)),
		fields:  make([][]byte, len(columns)),
	}
	for i, c := range columns {
		typ, err := hivetype.NewScalar(c.Type)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", c.Name, err)
		}
		p.types = append(p.types, typ)
		if missing != nil && typ.Kind == transfer.KindString {
			p.missing[i] = append([]byte{}, *missing...) // never nil, which would be NULL
		}
	}
	return p, nil
}

// dropBuffers lets go of the memory that a long line has claimed.
func (p *projector) dropBuffers() {
	clear(p.values)
	clear(p.fields)
	p.decoded = nil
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

	p.decoded = p.decoded[:0]
	for i, raw := range p.values {
		p.seen[i] = p.seen[i] || len(raw) > 0
		switch {
		case len(raw) == 0 || raw[0] == 'n': // missing, or null
			p.fields[i] = p.missing[i]
		case raw[0] == '"' && bytes.IndexByte(raw, '\\') < 0: // a string with no escapes
			p.fields[i] = raw[1 : len(raw)-1]
		case raw[0] == '"' || raw[0] == '{' || raw[0] == '[':
			p.fields[i] = p.decode(raw)
		default: // a number, true or false
			p.fields[i] = raw
		}
	}
	return p.fields, nil
}

// decode unescapes a string, or compacts an object or array. The value is valid, so nothing can fail.
func (p *projector) decode(raw jsontext.Value) []byte {
	start := len(p.decoded)
	if raw[0] == '"' {
		p.decoded, _ = jsontext.AppendUnquote(p.decoded, raw)
	} else {
		p.decoded, _ = jsontext.AppendFormat(p.decoded, []byte(raw), jsontext.PreserveRawStrings(true))
	}
	return p.decoded[start:]
}
