package hbasemap

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/hivetype"
	"github.com/hivebridge/hivebridge/transfer"
)

// A codec turns a value into the bytes of a cell or key.
type codec struct {
	hivetype.Scalar
	typed  bool // a Type was given, which values must fit
	binary bool // values are stored as bytes, not text: #b in Hive's mapping
}

func newCodec(typ hivesql.Type, asBinary bool) (codec, error) {
	s, err := hivetype.NewScalar(typ)
	c := codec{Scalar: s, typed: typ != "", binary: asBinary || s.Kind == transfer.KindBytes}
	if err != nil {
		return c, err
	}

	hasBinaryForm := s.Bits > 0 || s.Kind == transfer.KindBool || s.Kind == transfer.KindBytes
	if asBinary && !hasBinaryForm {
		return c, fmt.Errorf("a Binary value needs a Type that is boolean, an integer, float or double, not %q", typ)
	}
	return c, nil
}

func (c *codec) append(b []byte, v transfer.Value) ([]byte, error) {
	if c.typed {
		fitted, err := c.Fit(v)
		if err != nil {
			return nil, err
		}
		v = fitted
	} else if hivetype.IsFalseDecimal(v) {
		return nil, fmt.Errorf("%.60q: %w", v.Text(), hivetype.ErrFalseDecimal)
	}
	if !c.binary || c.Kind == transfer.KindBytes {
		return v.Append(b), nil
	}

	var bigEndian [8]byte
	binary.BigEndian.PutUint64(bigEndian[:], c.bitPattern(v))
	width := max(1, c.Bits/8) // a boolean has no Bits, and takes one byte
	return append(b, bigEndian[len(bigEndian)-width:]...), nil
}

// bitPattern returns the bits of a boolean, integer or float that fits the codec's type.
func (c *codec) bitPattern(v transfer.Value) uint64 {
	switch {
	case c.Kind != transfer.KindFloat:
		n, _ := v.Int64()
		return uint64(n)
	case c.Bits == 32:
		f, _ := strconv.ParseFloat(v.Text(), 32) // from its digits, since narrowing a double would round twice
		return uint64(math.Float32bits(float32(f)))
	default:
		f, _ := v.Float64()
		return math.Float64bits(f)
	}
}
