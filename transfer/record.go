package transfer

import "time"

// Record is a row whose columns are reached by name, as [Schema.Index] finds them.
//
// A name that the row lacks fails the run, so a misspelt Get or Set never passes for NULL.
// A typed getter, such as Int64, returns zero for a value that it cannot convert, and that makes the row bad.
// So a transformation can read all its fields without checking each. [Record.Err] has the first such failure.
type Record struct {
	columns *columnIndex
	row     Row
	origin  Origin
	bad     *RowError // from the first getter that failed on this row
}

// A columnIndex finds columns by name for all the records of one schema, and remembers what was asked for.
type columnIndex struct {
	schema     Schema
	positions  map[string]int
	byPosition bool  // Row was called, so any column may be in use
	misnamed   error // the first name that was not found
}

func newColumnIndex(schema Schema) *columnIndex {
	return &columnIndex{schema: schema, positions: map[string]int{}}
}

// position returns -1 for a name that is not found.
func (c *columnIndex) position(name string) int {
	if i, ok := c.positions[name]; ok {
		return i
	}
	i, err := c.schema.Index(name)
	if err == nil {
		c.positions[name] = i
	} else if c.misnamed == nil {
		c.misnamed = err
	}
	return i
}

// used reports, for each column, whether it may have been read or set.
func (c *columnIndex) used() []bool {
	used := make([]bool, len(c.schema))
	for i := range used {
		used[i] = c.byPosition
	}
	for _, i := range c.positions {
		used[i] = true
	}
	return used
}

// load makes the record stand for another row.
func (r *Record) load(origin Origin, row Row) {
	r.origin = origin
	r.row = row
	r.bad = nil
}

// Get returns the value of a column.
func (r *Record) Get(name string) Value {
	i := r.columns.position(name)
	// A NULL is made anew, so that a step's unset marker never reaches the caller.
	if i < 0 || r.row[i].IsNull() {
		return Null()
	}
	return r.row[i]
}

// Set changes the value of a column.
func (r *Record) Set(name string, v Value) {
	i := r.columns.position(name)
	if i >= 0 {
		r.row[i] = v
	}
}

// Row returns the values by position. Changing them changes the record.
func (r *Record) Row() Row {
	r.columns.byPosition = true
	return r.row
}

// Origin returns where the row came from.
func (r *Record) Origin() Origin { return r.origin }

// Text returns a column as [Value.Text] does, so NULL gives "".
func (r *Record) Text(name string) string { return r.Get(name).Text() }

// Int64 returns a column as [Value.Int64] does. NULL makes the row bad.
func (r *Record) Int64(name string) int64 { return convert(r, name, Value.Int64) }

// Float64 returns a column as [Value.Float64] does. NULL makes the row bad.
func (r *Record) Float64(name string) float64 { return convert(r, name, Value.Float64) }

// Bool returns a column as [Value.Bool] does. NULL makes the row bad.
func (r *Record) Bool(name string) bool { return convert(r, name, Value.Bool) }

// Time returns a column as [Value.Time] does. NULL makes the row bad.
func (r *Record) Time(name string) time.Time { return convert(r, name, Value.Time) }

func convert[T int64 | float64 | bool | time.Time](r *Record, name string, as func(Value) (T, error)) T {
	result, err := as(r.Get(name))
	if err != nil && r.bad == nil {
		r.bad = &RowError{Origin: r.origin, Column: name, Err: err}
	}
	return result
}

// Err returns the first name that was not found, or else the [*RowError] of the first getter that failed on
// this row. [Map], [FlatMap] and [Records] check it after each row. Call it before a step that has an effect.
func (r *Record) Err() error {
	if r.columns.misnamed != nil {
		return r.columns.misnamed
	}
	if r.bad != nil {
		return r.bad
	}
	return nil
}
