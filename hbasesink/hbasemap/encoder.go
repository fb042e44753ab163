package hbasemap

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/transfer"
)

// Mutation is what one row does to HBase.
type Mutation struct {
	Key []byte
	// Timestamp is nil for the server's time.
	Timestamp *int64
	Puts      []CellValue
	Deletes   []CellValue // without values
}

// CellValue is one cell of a row.
type CellValue struct {
	Family, Qualifier string
	Value             []byte
}

// String returns a form for tests and people: `"key" cf:a="1" -cf:b @1418286605000`.
func (m Mutation) String() string {
	text := fmt.Appendf(nil, "%q", m.Key)
	for _, c := range m.Puts {
		text = fmt.Appendf(text, " %s:%s=%q", c.Family, c.Qualifier, c.Value)
	}
	for _, c := range m.Deletes {
		text = fmt.Appendf(text, " -%s:%s", c.Family, c.Qualifier)
	}
	if m.Timestamp != nil {
		text = fmt.Appendf(text, " @%d", *m.Timestamp)
	}
	return string(text)
}

// Encoder turns rows of one schema into mutations. It is safe for concurrent use if the key's Func is.
type Encoder struct {
	mapping   Mapping
	key       []int
	keyCodec  codec
	cells     []boundCell
	timestamp int
}

type boundCell struct {
	Cell
	codec
	position int
}

// Encoder checks the mapping, and finds its columns in a schema.
func (m *Mapping) Encoder(schema transfer.Schema) (*Encoder, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	var problems error
	find := func(name string) int {
		i, err := schema.Index(name)
		problems = errors.Join(problems, err)
		return i
	}
	codecFor := func(column string, c codec, err error) codec {
		if err != nil {
			problems = errors.Join(problems, fmt.Errorf("column %s: %w", column, err))
		}
		return c
	}
	keyCodec, err := newCodec(m.Key.Type, m.Key.Binary)
	e := &Encoder{mapping: *m, keyCodec: codecFor(m.Key.Columns[0], keyCodec, err)}
	for _, name := range m.Key.Columns {
		e.key = append(e.key, find(name))
	}
	for _, cell := range m.Cells {
		c, err := newCodec(cell.Type, cell.Binary)
		cell.Qualifier = cell.qualifier()
		if err == nil && cell.Null.writes {
			_, err = c.append(nil, transfer.String(cell.Null.text))
		}
		e.cells = append(e.cells, boundCell{cell, codecFor(cell.Column, c, err), find(cell.Column)})
	}
	if m.Timestamp != "" {
		e.timestamp = find(m.Timestamp)
	}
	return e, problems
}

// Encode returns a row's mutation, which shares no memory with any other. A row that cannot be stored gives
// a *transfer.RowError, to which the caller adds the origin.
func (e *Encoder) Encode(row transfer.Row) (m Mutation, err error) {
	if m.Key, err = e.encodeKey(row); err == nil && len(m.Key) == 0 {
		err = errors.New("the key is empty")
	}
	if err != nil {
		return Mutation{}, &transfer.RowError{Column: strings.Join(e.mapping.Key.Columns, ", "), Err: err}
	}
	if e.mapping.Timestamp != "" {
		ms, err := row[e.timestamp].Int64()
		if err != nil || ms < 0 || ms == math.MaxInt64 {
			return Mutation{}, &transfer.RowError{Column: e.mapping.Timestamp, Err: fmt.Errorf("%.60q is not milliseconds since 1970", row[e.timestamp])}
		}
		m.Timestamp = &ms
	}
	m.Puts = make([]CellValue, 0, len(e.cells))
	values := make([]byte, 0, 16*len(e.cells))
	for i := range e.cells {
		c := &e.cells[i]
		if values, err = c.encode(&m, values, row[c.position]); err != nil {
			return Mutation{}, &transfer.RowError{Column: c.Column, Err: err}
		}
	}
	return m, nil
}

func (e *Encoder) encodeKey(row transfer.Row) ([]byte, error) {
	values, parts := make(transfer.Row, len(e.key)), make([]string, len(e.key))
	for i, position := range e.key {
		values[i], parts[i] = row[position], row[position].Text()
	}
	switch k := &e.mapping.Key; {
	case k.Func != nil:
		key, err := k.Func(values)
		return slices.Clone(key), err
	case slices.Contains(values, transfer.Null()):
		return nil, errors.New("the key holds NULL")
	case k.Salter != nil:
		return k.Salter.Key(parts...)
	}
	return e.keyCodec.append(nil, values[0])
}

// encode adds to m. The cells' bytes are appended to values, so that they share one allocation.
func (c *boundCell) encode(m *Mutation, values []byte, v transfer.Value) (_ []byte, err error) {
	if v.IsNull() && c.Null.writes {
		v = transfer.String(c.Null.text)
	}
	switch {
	case v.IsNull() && c.Null.deletes:
		m.Deletes = append(m.Deletes, CellValue{Family: c.Family, Qualifier: c.Qualifier})
	case v.IsNull():
	case c.WholeFamily:
		return values, c.encodeFamily(m, v.Text())
	default:
		start := len(values)
		if values, err = c.append(values, v); err != nil {
			return nil, err
		}
		m.Puts = append(m.Puts, CellValue{c.Family, c.Qualifier, slices.Clip(values[start:])})
	}
	return values, nil
}

func (c *boundCell) encodeFamily(m *Mutation, text string) error {
	var members map[string]*string
	if err := json.Unmarshal([]byte(text), &members); err != nil || strings.ToValidUTF8(text, "") != text {
		return fmt.Errorf("%.60q is not a JSON object of strings", text)
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !strings.HasPrefix(name, c.Qualifier) {
			return fmt.Errorf("the member %.60q does not start with %q", name, c.Qualifier)
		}
		if value := members[name]; value != nil {
			m.Puts = append(m.Puts, CellValue{c.Family, name, []byte(*value)})
		}
	}
	return nil
}
