package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/hivebridge/hivebridge/internal/mysqltype"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
)

// Column is one column of a table.
type Column struct {
	mysqltype.Type
	Name      string
	Declared  string // the type as the server prints it
	Collation string

	Nullable      bool
	HasDefault    bool
	AutoIncrement bool
	AutoUpdated   bool // it has ON UPDATE CURRENT_TIMESTAMP
	Generated     bool
	Invisible     bool
}

// Quoted returns its name as SQL.
func (c *Column) Quoted() string { return sqlscan.Backtick(c.Name) }

// Schema returns the column as a source would have it. A TIME column has no kind.
func (c *Column) Schema() transfer.Column {
	column := transfer.Column{Name: c.Name, Kind: c.kind()}
	if c.Base == "decimal" {
		column.Precision = c.Size
		column.Scale = c.Scale
	}
	return column
}

func (c *Column) kind() transfer.Kind {
	passesInt64 := c.Base == "bit" || (c.Base == "bigint" && c.Unsigned)
	switch {
	case c.Base == "decimal" || passesInt64:
		return transfer.KindDecimal
	case c.IntegerBits() > 0 || c.Base == "year":
		return transfer.KindInt
	case c.Base == "float" || c.Base == "double":
		return transfer.KindFloat
	case c.Base == "date":
		return transfer.KindDate
	case c.Base == "datetime" || c.Base == "timestamp":
		return transfer.KindTimestamp
	case c.IsBinary():
		return transfer.KindBytes
	case c.Base == "time":
		return transfer.KindNull
	}
	return transfer.KindString
}

// largeText is the size from which one copy more or less matters.
const largeText = 1 << 20

// Arg returns a fitted value as database/sql takes it.
func (c *Column) Arg(v transfer.Value) any {
	switch {
	case v.IsNull():
		return nil
	case v.Kind() == transfer.KindInt:
		n, _ := v.Int64()
		return n
	case v.Kind() == transfer.KindFloat:
		f, _ := v.Float64()
		return f
	case c.Base == "bigint" || c.Base == "bit": // it is text because it passes 63 bits
		n, _ := strconv.ParseUint(v.Text(), 10, 64)
		return n
	}

	text := v.Text()
	if len(text) >= largeText {
		// The driver sends bytes just as it does a string, and only reads them. A string it would copy first.
		return unsafe.Slice(unsafe.StringData(text), len(text))
	}
	return text
}

// comparand returns the placeholder of a value that the column is compared with.
func (c *Column) comparand() string {
	if c.Base == "decimal" { // against a string, the server would compare doubles
		return fmt.Sprintf("CAST(? AS DECIMAL(%d,%d))", c.Size, c.Scale)
	}
	return "?"
}

// Columns are some columns of one table.
type Columns []*Column

// Find returns the column of that name in any letter case, or nil.
func (cs Columns) Find(name string) *Column {
	for _, column := range cs {
		if strings.EqualFold(column.Name, name) {
			return column
		}
	}
	return nil
}

// Includes reports whether each of some is among cs.
func (cs Columns) Includes(some Columns) bool {
	return len(some.Without(cs)) == 0
}

// Without returns the columns that are not among others.
func (cs Columns) Without(others Columns) Columns {
	return slices.DeleteFunc(slices.Clone(cs), func(c *Column) bool { return slices.Contains(others, c) })
}

// Text returns the columns of characters, in which a collation can equate values that differ.
func (cs Columns) Text() Columns {
	return slices.DeleteFunc(slices.Clone(cs), func(c *Column) bool { return !c.IsText() })
}

// Quoted returns the names as SQL lists them.
func (cs Columns) Quoted() string { return cs.Join(", ", (*Column).Quoted) }

// Join makes a term for each column, and joins the terms.
func (cs Columns) Join(separator string, term func(*Column) string) string {
	terms := make([]string, len(cs))
	for i, column := range cs {
		terms[i] = term(column)
	}
	return strings.Join(terms, separator)
}
