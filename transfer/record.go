package transfer

// Record is a row whose columns are reached by name, as [Schema.Index] finds them.
// A name that the row lacks fails the run, so a misspelt Get or Set never passes for NULL.
type Record struct {
	schema Schema
	known  map[string]int
	row    Row
	origin Origin
	err    error
}

func newRecord(schema Schema) *Record { return &Record{schema: schema, known: map[string]int{}} }

// Get returns the value of a column.
func (r *Record) Get(name string) Value {
	if i := r.index(name); i >= 0 {
		return r.row[i]
	}
	return Value{}
}

// Set changes the value of a column.
func (r *Record) Set(name string, v Value) {
	if i := r.index(name); i >= 0 {
		r.row[i] = v
	}
}

// Row returns the values by position. Changing them changes the record.
func (r *Record) Row() Row { return r.row }

// Origin returns where the row came from.
func (r *Record) Origin() Origin { return r.origin }

func (r *Record) index(name string) int {
	if i, ok := r.known[name]; ok {
		return i
	}
	i, err := r.schema.Index(name)
	if err != nil {
		r.err = err
		return -1
	}
	r.known[name] = i
	return i
}
