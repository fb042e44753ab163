package hbasemap

import "fmt"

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
