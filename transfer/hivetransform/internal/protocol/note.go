package protocol

import (
	"encoding/base64"
	"errors"
	"strconv"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/internal/load/plan"
)

// The kinds of line that a task writes.
const (
	KindRow    = "row"    // a row for the target
	KindOpen   = "open"   // the program has opened its task
	KindTrial  = "trial"  // it has written times that Hive might change
	KindReject = "reject" // it has met a bad row
	KindCommit = "commit" // its sink has committed
	KindExit   = "exit"   // the program has ended; the launcher writes this one
)

// A Note is the second field of a line that is no row. It has the part that its kind names.
type Note struct {
	Trial  []Time
	Reject Reject
	Commit Commit
}

// A Commit counts what one task did.
type Commit struct {
	Stats    transfer.Stats
	Rows     map[plan.ID]int64 // by partition
	Counters map[string]int64
	// ReadAll is set if the program read its source to the end, and Files are then the spec's names that it met.
	ReadAll bool
	Files   []string
}

// Line returns the note as a line of the task's output.
func (n Note) Line(kind string) ([]byte, error) {
	data, err := encode(n)
	if err != nil {
		return nil, err
	}
	line := append([]byte(kind), Delimiter)
	line = base64.StdEncoding.AppendEncode(line, data)
	return append(line, '\n'), nil
}

// ParseNote reads the second field of a line that Line wrote.
func ParseNote(field string) (Note, error) {
	data, err := base64.StdEncoding.DecodeString(field)
	if err != nil {
		return Note{}, err
	}
	return decode[Note](data)
}

// A Reject is a transfer.RowError on its way. Only the text of its cause arrives.
type Reject struct {
	Origin transfer.Origin
	Column string
	Row    []cell
	Schema transfer.Schema
	Raw    string
	Cause  string
}

type cell struct {
	Kind transfer.Kind
	Text string
}

// RejectOf returns a bad row in the form that can travel.
func RejectOf(bad *transfer.RowError) Reject {
	r := Reject{Origin: bad.Origin, Column: bad.Column, Schema: bad.Schema, Raw: bad.Raw}
	if bad.Err != nil {
		r.Cause = bad.Err.Error()
	}
	for _, v := range bad.Row {
		r.Row = append(r.Row, cell{Kind: v.Kind(), Text: v.Text()})
	}
	return r
}

// RowError is the reverse of RejectOf.
func (r Reject) RowError() *transfer.RowError {
	bad := &transfer.RowError{Origin: r.Origin, Column: r.Column, Schema: r.Schema, Raw: r.Raw}
	bad.Err = errors.New(r.Cause)
	for _, c := range r.Row {
		bad.Row = append(bad.Row, c.value())
	}
	return bad
}

// value ignores the errors of parsing, since Value.Text wrote the text.
func (c cell) value() transfer.Value {
	switch c.Kind {
	case transfer.KindNull:
		return transfer.Null()
	case transfer.KindBool:
		return transfer.Bool(c.Text == "true")
	case transfer.KindInt:
		n, _ := strconv.ParseInt(c.Text, 10, 64)
		return transfer.Int(n)
	case transfer.KindFloat:
		f, _ := strconv.ParseFloat(c.Text, 64)
		return transfer.Float(f)
	case transfer.KindDecimal:
		return transfer.Decimal(c.Text)
	case transfer.KindBytes:
		return transfer.Bytes([]byte(c.Text))
	case transfer.KindDate:
		return transfer.Date(c.Text)
	case transfer.KindTimestamp:
		return transfer.Timestamp(c.Text)
	default:
		return transfer.String(c.Text)
	}
}
