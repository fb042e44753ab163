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

// A projector turns lines into rows of strings. One goroutine uses it.
type projector struct {
	*lookup
	types   []hivetype.Scalar
	missing transfer.Row
	seen    []bool

	row  transfer.Row
	text []byte
	ends []int // of each value in text, or -1
}

func newProjector(columns []Column, opts *Options) (*projector, error) {
	if len(columns) == 0 || slices.ContainsFunc(columns, func(c Column) bool { return len(c.Path) == 0 }) {
		return nil, errors.New("jsonlog: there must be a column, and each needs a path")
	}
	n := len(columns)
	p := &projector{lookup: newLookup(columns), missing: make(transfer.Row, n), seen: make([]bool, n), row: make(transfer.Row, n), ends: make([]int, n)}
	for i, c := range columns {
		typ, err := hivetype.NewScalar(c.Type)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", c.Name, err)
		}
		if p.types = append(p.types, typ); opts.Missing != nil && typ.Kind == transfer.KindString {
			p.missing[i] = transfer.String(*opts.Missing)
		}
	}
	return p, nil
}

// trim returns nothing for a blank line. A byte order mark can start any line of files that were joined.
func trim(line []byte) []byte {
	if len(line) > 0 && line[0] == '{' {
		return line
	}
	return bytes.TrimLeft(line, "\uFEFF \t")
}

// project takes a trimmed line. The row is valid until the next call.
func (p *projector) project(line []byte) (transfer.Row, error) {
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
	p.text = p.text[:0]
	for i, v := range p.values {
		raw := *v
		p.seen[i] = p.seen[i] || len(raw) > 0
		if len(raw) == 0 || raw[0] == 'n' {
			p.ends[i] = -1
			continue
		}
		p.text = appendText(p.text, raw)
		p.ends[i] = len(p.text)
	}
	text, start := string(p.text), 0 // one allocation for the whole row
	for i, end := range p.ends {
		if p.row[i] = p.missing[i]; end >= 0 {
			p.row[i], start = transfer.String(text[start:end]), end
		}
	}
	return p.row, nil
}

// appendText takes a value that is valid, so nothing can fail.
func appendText(b []byte, raw jsontext.Value) []byte {
	switch {
	case raw[0] == '"' && bytes.IndexByte(raw, '\\') < 0:
		return append(b, raw[1:len(raw)-1]...)
	case raw[0] == '"':
		b, _ = jsontext.AppendUnquote(b, raw)
		return b
	case raw[0] == '{' || raw[0] == '[':
		b, _ = jsontext.AppendFormat(b, []byte(raw), jsontext.PreserveRawStrings(true))
		return b
	}
	return append(b, raw...)
}
