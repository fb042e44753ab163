package transfer

import (
	"fmt"
	"strconv"
)

// Origin says where a row came from. It stays with the row through every Map.
type Origin struct {
	File string // empty for a query
	Line int64  // in the file, or the row's position in the query; from 1
}

// String returns "file:12" or "row 12".
func (o Origin) String() string {
	if o.File == "" {
		return "row " + strconv.FormatInt(o.Line, 10)
	}
	return o.File + ":" + strconv.FormatInt(o.Line, 10)
}

// RowError describes one bad row. A run that fails on a bad row, or on one past the reject limit, returns an error that wraps it.
type RowError struct {
	Origin Origin
	Column string // empty if no one column is at fault
	Row    Row    // the values, if they could be read
	Schema Schema // the columns of Row: a Map's input if the Map rejected it, and its output if the sink did
	Raw    string // the line, if they could not
	Err    error
}

// Error names the row, the column and the cause.
func (e *RowError) Error() string {
	if e.Column == "" {
		return fmt.Sprintf("%v: %v", e.Origin, e.Err)
	}
	return fmt.Sprintf("%v, column %s: %v", e.Origin, e.Column, e.Err)
}

// Unwrap returns the cause.
func (e *RowError) Unwrap() error { return e.Err }

func (e *RowError) label(schema Schema) {
	if e.Row != nil && e.Schema == nil {
		e.Schema = schema
	}
}
