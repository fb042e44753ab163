package transfer

import (
	"encoding/json"
	"math"
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/internal/scalar"
)

// MarshalJSON writes NULL as null, a decimal as a number with all its digits, bytes as Base64, and dates and
// times as strings. NaN and the infinities, which JSON lacks, are strings too. Text that is not UTF-8 is an error.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.kind {
	case KindNull:
		return []byte("null"), nil
	case KindBool, KindInt:
		return v.Append(nil), nil
	case KindFloat:
		if f := math.Float64frombits(v.bits); !math.IsNaN(f) && !math.IsInf(f, 0) {
			return v.Append(nil), nil
		}
	case KindDecimal:
		return v.decimalJSON()
	case KindBytes:
		return json.Marshal([]byte(v.text))
	}

	if !utf8.ValidString(v.text) {
		return nil, v.isNot("UTF-8")
	}
	return json.Marshal(v.Text())
}

func (v Value) decimalJSON() ([]byte, error) {
	n, ok := scalar.ParseNumber(v.text)
	if !ok {
		return nil, v.isNot("a number")
	}
	if text := []byte(v.text); json.Valid(text) {
		return text, nil // as it is, so that 12.50 keeps its zero
	}
	return []byte(n.String()), nil
}
