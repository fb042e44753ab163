package hivetype

import (
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hivebridge/hivebridge/internal/scalar"
	"github.com/hivebridge/hivebridge/transfer"
)

// AppendText appends a fitted value as Hive writes it in text.
func AppendText(b []byte, v transfer.Value) []byte {
	if v.Kind() == transfer.KindBytes {
		return base64.StdEncoding.AppendEncode(b, []byte(v.Text()))
	}
	return v.Append(b)
}

// ParseText reads text as Hive does, except that what Hive would turn into NULL or round is an error.
// Only an empty field of a type that cannot be empty is NULL.
func (s *Scalar) ParseText(text string) (transfer.Value, error) {
	v, ok := transfer.String(text), true
	switch {
	case s.Base == "char":
		v = transfer.String(strings.TrimRight(text, " "))
	case s.Kind == transfer.KindString:
	case s.Kind == transfer.KindBytes:
		data, err := base64.StdEncoding.DecodeString(text)
		v, ok = transfer.Bytes(data), err == nil
	case text == "":
		return transfer.Null(), nil
	case s.Kind == transfer.KindBool:
		ok = len(text) > 1
	case s.Kind == transfer.KindInt:
		n, err := strconv.ParseInt(text, 10, 64)
		v, ok = transfer.Int(n), err == nil
	case s.Kind == transfer.KindFloat:
		if f, printed := s.printedFloat(text); printed {
			return f, nil
		}
		ok = !strings.Contains(text, " ")
	case s.Kind == transfer.KindDecimal:
		ok = !strings.Contains(text, " ")
	default:
		t, err := v.Time()
		layout := scalar.DateLayout
		if s.Kind == transfer.KindTimestamp {
			layout = "2006-01-02 15:04:05"
		}
		rest, plain := strings.CutPrefix(text, t.Format(layout))
		ok = err == nil && plain && (rest == "" || rest[0] == '.' && len(rest) > 1 && len(rest) <= 10 && !strings.HasSuffix(rest, " "))
	}
	if !ok {
		return v, fmt.Errorf("%.60q is not how Hive writes %s", text, s.Type)
	}
	return s.Fit(v)
}

// printedFloat accepts what Java prints for a float, whose last digit is not always the nearest.
func (s *Scalar) printedFloat(text string) (transfer.Value, bool) {
	n, ok := scalar.ParseNumber(text)
	f, err := strconv.ParseFloat(text, s.Bits)
	digits := len(strings.Trim(n.Whole+n.Fraction, "0"))
	if !ok || err != nil || math.Abs(f) == 0 || !strings.Contains(text, ".") || digits > 18 || s.Bits == 32 && digits > 9 {
		return transfer.Value{}, false
	}
	if s.Bits == 32 {
		return Float32(f), true
	}
	return transfer.Float(f), true
}
