// Package scalar reads numbers, dates and times from text without passing through float64 or a time zone.
package scalar

import (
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
		n.Negative = s[0] == '-'
		s = s[1:]
	}

	n.Whole, s = cutDigits(s)
	if rest, ok := strings.CutPrefix(s, "."); ok {
		n.Fraction, s = cutDigits(rest)
	}
	if n.Whole == "" && n.Fraction == "" {
		return Number{}, false
	}

	if s != "" {
		if s[0] != 'e' && s[0] != 'E' {
			return Number{}, false
		}
		exponent, err := strconv.Atoi(s[1:])
		if err != nil || exponent > maxExponent || exponent < -maxExponent {
			return Number{}, false
		}
		n = n.shift(exponent)
	}
	return n.normalize(), true
}

func cutDigits(s string) (digits, rest string) {
	i := 0
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	return s[:i], s[i:]
}

// shift multiplies n by 10 to the power of exponent, by moving its point.
func (n Number) shift(exponent int) Number {
	digits := n.Whole + n.Fraction
	point := len(n.Whole) + exponent
	if point < 0 {
		digits = strings.Repeat("0", -point) + digits
		point = 0
	}
	if point > len(digits) {
		digits += strings.Repeat("0", point-len(digits))
	}
	return Number{Negative: n.Negative, Whole: digits[:point], Fraction: digits[point:]}
}

// normalize drops leading and trailing zeros, and the sign of zero.
func (n Number) normalize() Number {
	n.Whole = strings.TrimLeft(n.Whole, "0")
	n.Fraction = strings.TrimRight(n.Fraction, "0")
	if n.Whole == "" && n.Fraction == "" {
		n.Negative = false
	}
	return n
}

// Round keeps scale digits after the point, rounding halves away from zero as Hive and MySQL do.
func (n Number) Round(scale int) Number {
	if len(n.Fraction) <= scale {
		return n
	}

	// The zero in front takes the carry of a number such as 99.9.
	digits := []byte("0" + n.Whole + n.Fraction[:scale])
	if n.Fraction[scale] >= '5' {
		i := len(digits) - 1
		for digits[i] == '9' {
			digits[i] = '0'
			i--
		}
		digits[i]++
	}

	point := len(digits) - scale
	rounded := Number{Negative: n.Negative, Whole: string(digits[:point]), Fraction: string(digits[point:])}
	return rounded.normalize()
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
