package hivetext

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/hivetype"
	"github.com/hivebridge/hivebridge/transfer"
)

// Encoder turns rows into lines. It is safe for concurrent use.
type Encoder struct {
	layout
	columns []column
	special [256]bool // the bytes that a value cannot hold unless they are escaped
}

type column struct {
	name string
	hivetype.Scalar
	takesAnyText bool
}

func scalarColumns(columns []hivesql.Column) ([]column, error) {
	checked := make([]column, len(columns))
	for i, c := range columns {
		s, err := hivetype.NewScalar(c.Type)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", c.Name, err)
		}
		checked[i] = column{name: c.Name, Scalar: s, takesAnyText: s.Base == "string"}
	}
	return checked, nil
}

// NewEncoder returns an encoder for rows of these columns. A column without a type is a string.
func NewEncoder(format Format, columns []hivesql.Column) (*Encoder, error) {
	l, err := format.layout()
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, errors.New("there are no columns")
	}

	e := &Encoder{layout: l}
	e.special[l.delimiter] = true
	e.special['\n'] = true
	e.special['\r'] = true
	if l.escapes {
		e.special[l.escape] = true
	}
	e.columns, err = scalarColumns(columns)
	return e, err
}

// Append appends a row and its line break. If a value would not read back as it is, Append returns
// line unchanged and a *transfer.RowError, to which the caller adds the origin.
func (e *Encoder) Append(line []byte, row transfer.Row) (_ []byte, err error) {
	if len(row) != len(e.columns) {
		return line, e.wrongWidth(len(row))
	}

	b := line
	for i, v := range row {
		b, err = e.appendField(b, &e.columns[i], v)
		if err != nil {
			return line, &transfer.RowError{Column: e.columns[i].name, Err: err}
		}
		b = append(b, e.delimiter)
	}
	b[len(b)-1] = '\n'
	return b, nil
}

// AppendRaw is [Encoder.Append] for a parser, which need not make strings of its bytes. A nil field is NULL.
func (e *Encoder) AppendRaw(line []byte, fields [][]byte) (_ []byte, err error) {
	if len(fields) != len(e.columns) {
		return line, e.wrongWidth(len(fields))
	}

	b := line
	for i, field := range fields {
		c := &e.columns[i]
		switch {
		case field == nil:
			b = append(b, e.null...)
		case c.takesAnyText && e.isPlain(field):
			b = append(b, field...)
		default:
			b, err = e.appendField(b, c, transfer.String(string(field)))
			if err != nil {
				return line, &transfer.RowError{Column: c.name, Err: err}
			}
		}
		b = append(b, e.delimiter)
	}
	b[len(b)-1] = '\n'
	return b, nil
}

// isPlain reports whether a string can be written as it is.
func (e *Encoder) isPlain(field []byte) bool {
	var bits byte // of all the bytes together, so that ASCII needs no second pass
	for _, c := range field {
		if e.special[c] {
			return false
		}
		bits |= c
	}
	return (bits < utf8.RuneSelf || utf8.Valid(field)) && string(field) != e.null
}

func (e *Encoder) wrongWidth(values int) error {
	return &transfer.RowError{Err: fmt.Errorf("it has %d values for %d columns", values, len(e.columns))}
}

func (e *Encoder) appendField(b []byte, c *column, v transfer.Value) ([]byte, error) {
	v, err := c.Fit(v)
	if err != nil {
		return nil, err
	}
	if v.IsNull() {
		return append(b, e.null...), nil
	}

	// Few values need escaping, so each is first written without.
	start := len(b)
	b = hivetype.AppendText(b, v)
	if e.hasSpecial(b[start:]) {
		b, err = e.appendEscaped(b[:start], v)
		if err != nil {
			return nil, err
		}
	}

	if string(b[start:]) == e.null {
		return nil, fmt.Errorf("%q would read as NULL", v.Text())
	}
	return b, nil
}

func (e *Encoder) hasSpecial(text []byte) bool {
	for _, c := range text {
		if e.special[c] {
			return true
		}
	}
	return false
}

func (e *Encoder) appendEscaped(b []byte, v transfer.Value) ([]byte, error) {
	if v.Kind() != transfer.KindString {
		return nil, fmt.Errorf("%.60q holds the delimiter or the escape, and only strings can be escaped",
			hivetype.AppendText(nil, v))
	}

	text := v.Text()
	for _, c := range []byte(text) {
		isBreak := c == '\n' || c == '\r'
		switch {
		case !e.special[c]:
			b = append(b, c)
		case isBreak && !e.lineBreaks:
			return nil, fmt.Errorf("%.60q holds a line break, which the format cannot escape", text)
		case !e.escapes:
			return nil, fmt.Errorf("%.60q holds the delimiter, and the format has no escaping", text)
		case c == '\n':
			b = append(b, e.escape, 'n')
		case c == '\r':
			b = append(b, e.escape, 'r')
		default:
			b = append(b, e.escape, c)
		}
	}
	return b, nil
}
