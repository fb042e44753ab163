package mysqlsink

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/hivebridge/hivebridge/internal/scalar"
	"github.com/hivebridge/hivebridge/transfer"
)

// A fitter returns a value that is not NULL as the int, float or string that its column stores unchanged.
// The server cannot be left to judge: it rounds many values without so much as a note.
type fitter func(transfer.Value) (fitted transfer.Value, rounded bool, err error)

var (
	errNotNumber = errors.New("it is not a number")
	errRange     = errors.New("it is out of range")
	errRounding  = errors.New("it would be rounded, which the Round option (--round) allows")
)

func newFitter(c *column, round bool) fitter {
	fit := roundingFitter(c)
	if round {
		return fit
	}
	return func(v transfer.Value) (transfer.Value, bool, error) {
		v, rounded, err := fit(v)
		if rounded && err == nil {
			err = errRounding
		}
		return v, false, err
	}
}

func roundingFitter(c *column) fitter {
	switch bits := c.IntegerBits(); {
	case bits > 0 && c.Unsigned:
		return fitInteger(0, math.MaxUint64>>(64-bits))
	case bits > 0:
		return fitInteger(-1<<(bits-1), 1<<(bits-1)-1)
	}
	switch c.Base {
	case "bit":
		return fitBits(c.Size)
	case "year":
		return fitYear
	case "decimal":
		return c.fitDecimal
	case "float", "double":
		return c.fitFloat
	case "date", "datetime", "timestamp":
		return c.fitDate
	case "time":
		return c.fitClock
	}
	check := textCheck(c)
	return func(v transfer.Value) (transfer.Value, bool, error) {
		text := v.Text()
		return transfer.String(text), false, check(text)
	}
}

// number reads true and false too, since MySQL's BOOLEAN is a number.
func number(v transfer.Value) (scalar.Number, error) {
	if n, ok := scalar.ParseNumber(v.Text()); ok {
		return n, nil
	}
	if b, err := v.Bool(); err != nil {
		return scalar.Number{}, errNotNumber
	} else if b {
		return scalar.Number{Whole: "1"}, nil
	}
	return scalar.Number{}, nil
}

func fitInteger(lowest int64, highest uint64) fitter {
	return func(v transfer.Value) (transfer.Value, bool, error) {
		var rounded bool
		if v.Kind() != transfer.KindInt {
			n, err := number(v)
			if err != nil {
				return v, false, err
			}
			text := n.Round(0).String()
			rounded = n.Fraction != ""
			i, err := strconv.ParseInt(text, 10, 64)
			if err != nil {
				if u, err := strconv.ParseUint(text, 10, 64); err != nil || u > highest {
					return v, false, errRange
				}
				return transfer.String(text), rounded, nil
			}
			v = transfer.Int(i)
		}
		if i, _ := v.Int64(); i < lowest || i > 0 && uint64(i) > highest {
			return v, false, errRange
		}
		return v, rounded, nil
	}
}

func fitBits(size int) fitter {
	fit := fitInteger(0, math.MaxUint64>>(64-size))
	return func(v transfer.Value) (transfer.Value, bool, error) {
		if v.Kind() == transfer.KindBytes && len(v.Text()) <= 8 {
			v = transfer.Decimal(new(big.Int).SetBytes([]byte(v.Text())).String())
		}
		return fit(v)
	}
}

// fitYear refuses two digits, to which the server would add a century.
func fitYear(v transfer.Value) (transfer.Value, bool, error) {
	year, err := v.Int64()
	if err != nil || year != 0 && (year < 1901 || year > 2155) {
		return v, false, errors.New("it is not a year from 1901 to 2155")
	}
	return transfer.String(fmt.Sprintf("%04d", year)), false, nil
}

func (c *column) toScale(v transfer.Value) (n scalar.Number, rounded bool, err error) {
	if n, err = number(v); err == nil && c.Size > 0 {
		rounded, n = len(n.Fraction) > c.Scale, n.Round(c.Scale)
	}
	if c.Size > 0 && len(n.Whole) > c.Size-c.Scale || n.Negative && c.Unsigned {
		err = errRange
	}
	return n, rounded, err
}

func (c *column) fitDecimal(v transfer.Value) (transfer.Value, bool, error) {
	n, rounded, err := c.toScale(v)
	return transfer.String(n.String()), rounded, err
}

func (c *column) fitFloat(v transfer.Value) (transfer.Value, bool, error) {
	bits := 32
	if c.Base == "double" {
		bits = 64
	}
	if v.Kind() == transfer.KindFloat && bits == 64 && c.Size == 0 && !c.Unsigned {
		if f, _ := v.Float64(); !math.IsNaN(f) && !math.IsInf(f, 0) {
			return v, false, nil
		}
	}
	n, rounded, err := c.toScale(v)
	f, exact := n.Float(bits)
	if math.IsInf(f, 0) {
		err = errRange
	}
	return transfer.Float(f), rounded || !exact, err
}

func (c *column) tick() time.Duration { return time.Second / time.Duration(math.Pow10(c.Size)) }

func (c *column) fitDate(v transfer.Value) (transfer.Value, bool, error) {
	text := v.Text()
	t, ok := scalar.ParseTime(text)
	if !ok {
		return v, false, errors.New("it is not a date of the form 2006-01-02 15:04:05, with no zone")
	}
	layout, fitted := scalar.TimestampLayout, t.Round(c.tick())
	if c.Base == "date" {
		if layout = scalar.DateLayout; !t.Truncate(24 * time.Hour).Equal(t) {
			return v, false, errors.New("its time of day would be lost")
		}
	}
	if fitted.Year() > 9999 {
		return v, false, errRange
	}
	if clean := fitted.AppendFormat(make([]byte, 0, 32), layout); string(clean) != text {
		text = string(clean)
	}
	return transfer.String(text), !fitted.Equal(t), nil
}

func (c *column) fitClock(v transfer.Value) (transfer.Value, bool, error) {
	d, ok := scalar.ParseClock(v.Text())
	fitted, sign := d.Round(c.tick()).Abs(), ""
	if !ok || fitted > 839*time.Hour-time.Second {
		return v, false, errors.New("it is not a time from -838:59:59 to 838:59:59")
	}
	if d < 0 {
		sign = "-"
	}
	rest := time.Time{}.Add(fitted % time.Hour).Format(":04:05.999999")
	return transfer.String(fmt.Sprintf("%s%02d%s", sign, int(fitted/time.Hour), rest)), fitted != d.Abs(), nil
}
