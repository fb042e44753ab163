// Package fit turns values into what a MySQL column stores unchanged, or says why they do not fit.
// The server cannot be left to judge: it rounds many values without so much as a note.
package fit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/table"
)

// Options says what a [Fitter] lets pass.
type Options struct {
	Round    bool
	NullKeys bool
	// MaxBytes is the server's max_allowed_packet.
	MaxBytes int
}

// Fitter fits the rows of one layout.
type Fitter struct {
	opts    Options
	columns []columnFitter
}

type columnFitter struct {
	*table.Column
	fit     valueFitter
	errNull error // nil if NULL fits
}

// A valueFitter returns a value that is not NULL as the int, float or string that its column stores.
type valueFitter func(transfer.Value) (fitted transfer.Value, rounded bool, err error)

var (
	errNull     = errors.New("NULL does not fit a column that is NOT NULL")
	errNullKey  = errors.New("NULL in a key matches no row, so a rerun would add the row again")
	errRounding = errors.New("it would be rounded, which the Round option allows")
)

// New returns the fitter of a layout.
func New(layout *table.Layout, opts Options) *Fitter {
	f := &Fitter{opts: opts}
	for _, column := range layout.Written {
		fitter := columnFitter{Column: column, fit: fitterFor(column)}
		takesNull := column.Nullable || column.AutoIncrement
		takesNullAsKey := takesNull && opts.NullKeys
		switch {
		case slices.Contains(layout.Key, column) && !takesNullAsKey:
			fitter.errNull = errNullKey
		case !takesNull:
			fitter.errNull = errNull
		}
		f.columns = append(f.columns, fitter)
	}
	return f
}

func fitterFor(c *table.Column) valueFitter {
	if bits := c.IntegerBits(); bits > 0 {
		return integerRange(bits, c.Unsigned).fit
	}
	switch c.Base {
	case "bit":
		return integerRange(c.Size, true).fitBits
	case "year":
		return fitYear
	case "decimal":
		return numberColumn{c}.fitDecimal
	case "float", "double":
		return numberColumn{c}.fitFloat
	case "date", "datetime", "timestamp":
		return newTimeColumn(c).fitDate
	case "time":
		return newTimeColumn(c).fitClock
	}
	return textFitter(c)
}

// Row fills dst with the values of src as the server will store them, and counts those that it rounded.
func (f *Fitter) Row(dst, src transfer.Row) (rounded int64, bad *transfer.RowError) {
	for i, v := range src {
		fitted, wasRounded, err := f.Value(i, v)
		if err != nil {
			return 0, &transfer.RowError{Column: f.columns[i].Name, Err: err}
		}
		dst[i] = fitted
		if wasRounded {
			rounded++
		}
	}

	if size := Size(dst); size > f.opts.MaxBytes {
		err := fmt.Errorf("its %d bytes pass the server's max_allowed_packet of %d", size, f.opts.MaxBytes)
		return 0, &transfer.RowError{Err: err}
	}
	return rounded, nil
}

// Value fits a value to the column at that position.
func (f *Fitter) Value(position int, v transfer.Value) (fitted transfer.Value, rounded bool, err error) {
	column := &f.columns[position]
	if v.IsNull() {
		return v, false, column.errNull
	}

	fitted, rounded, err = column.fit(v)
	if err == nil && rounded && !f.opts.Round {
		err = errRounding
	}
	if err != nil {
		return v, false, fmt.Errorf("%.60q does not fit %.60s: %w", v.Text(), column.Declared, err)
	}
	return fitted, rounded, nil
}

// valueOverhead is the bytes for a value's length, type and placeholder. A number fits in them too.
const valueOverhead = 16

// Size returns the most bytes that a row takes in a statement.
func Size(row transfer.Row) int {
	size := valueOverhead * (1 + len(row))
	for _, v := range row {
		if v.Kind() >= transfer.KindDecimal {
			size += len(v.Text())
		}
	}
	return size
}
