// Package scalar reads numbers, dates and times from text without passing through float64 or a time zone.
package scalar

import (
	"math"
	"strconv"
	"strings"
)

// maxExponent is well past any double, and keeps "1e999999999" from becoming a gigabyte of zeros.
const maxExponent = 1000

// Number is a decimal number in a normal form, so equal numbers are equal structs.
type Number struct {
	Negative bool
	Whole    string // without leading zeros
	Fraction string // without trailing zeros
}

// ParseNumber reads a number such as -12, +.5 or 1.0E7. Spaces around it are ignored.
func ParseNumber(text string) (Number, bool) {
	var n Number
	s := strings.Trim(text, " ")
	if s != "" && (s[0] == '-' || s[0] == '+') {
		n.Negative, s = s[0] == '-', s[1:]
	}
	n.Whole, s = cutDigits(s)
	if rest, ok := strings.CutPrefix(s, "."); ok {
		n.Fraction, s = cutDigits(rest)
	}
	if n.Whole == "" && n.Fraction == "" {
		return Number{}, false
	}
	if s != "" {
		exponent, err := strconv.Atoi(s[1:])
		if s[0]|0x20 != 'e' || err != nil || exponent > maxExponent || exponent < -maxExponent {
			return Number{}, false
		}
		n = n.shift(exponent)
	}
	return n.trim(), true
}

func cutDigits(s string) (digits, rest string) {
	i := 0
	for i < len(s) && s[i]-'0' <= 9 {
		i++
	}
	return s[:i], s[i:]
}

func (n Number) shift(exponent int) Number {
	digits, point := n.Whole+n.Fraction, len(n.Whole)+exponent
	if point < 0 {
		digits, point = strings.Repeat("0", -point)+digits, 0
	}
	digits += strings.Repeat("0", max(0, point-len(digits)))
	return Number{n.Negative, digits[:point], digits[point:]}
}

func (n Number) trim() Number {
	n.Whole, n.Fraction = strings.TrimLeft(n.Whole, "0"), strings.TrimRight(n.Fraction, "0")
	n.Negative = n.Negative && (n.Whole != "" || n.Fraction != "")
	return n
}

// Round keeps scale digits after the point, rounding halves away from zero as Hive and MySQL do.
func (n Number) Round(scale int) Number {
	if len(n.Fraction) <= scale {
		return n
	}
	digits := []byte("0" + n.Whole + n.Fraction[:scale])
	if n.Fraction[scale] >= '5' {
		i := len(digits) - 1
		for ; digits[i] == '9'; i-- {
			digits[i] = '0'
		}
		digits[i]++
	}
	point := len(digits) - scale
	return Number{n.Negative, string(digits[:point]), string(digits[point:])}.trim()
}

// String writes the number without an exponent.
func (n Number) String() string {
	s := n.Whole
	if s == "" {
		s = "0"
	}
	if n.Fraction != "" {
		s += "." + n.Fraction
	}
	if n.Negative {
		s = "-" + s
	}
	return s
}

// Float returns the nearest float of 32 or 64 bits. It is exact if that float, printed in its shortest form
// or to as many digits as n has, gives n again: 0.1 is exact in this sense, and 16777217 in 32 bits is not.
// Out of range, the result is infinite.
func (n Number) Float(bits int) (f float64, exact bool) {
	f, err := strconv.ParseFloat(n.String(), bits)
	if err != nil {
		return f, false
	}
	for _, precision := range []int{-1, len(strings.Trim(n.Whole+n.Fraction, "0")) - 1} {
		if back, _ := ParseNumber(strconv.FormatFloat(f, 'e', precision, bits)); back == n {
			return f, true
		}
	}
	return f, false
}

// AppendFloat writes the shortest text that reads back as f, laid out as Hive does: 2.0, 1.0E7, NaN, Infinity.
func AppendFloat(b []byte, f float64, bits int) []byte {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f):
		return append(b, "NaN"...)
	case math.IsInf(f, 1):
		return append(b, "Infinity"...)
	case math.IsInf(f, -1):
		return append(b, "-Infinity"...)
	case size == 0 || size >= 1e-3 && size < 1e7:
		b = strconv.AppendFloat(b, f, 'f', -1, bits)
		if f == math.Trunc(f) {
			b = append(b, ".0"...)
		}
		return b
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, bits), "e")
	b = append(b, mantissa...)
	if !strings.Contains(mantissa, ".") {
		b = append(b, ".0"...)
	}
	e, _ := strconv.ParseInt(exponent, 10, 64)
	return strconv.AppendInt(append(b, 'E'), e, 10)
}
