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
	typed, binary bool
}

func newCodec(typ hivesql.Type, binary bool) (codec, error) {
	s, err := hivetype.NewScalar(typ)
	if err == nil && binary && s.Bits == 0 && s.Kind != transfer.KindBool && s.Kind != transfer.KindBytes {
		err = fmt.Errorf("a Binary value needs a Type that is boolean, an integer, float or double, not %q", typ)
	}
	return codec{s, typ != "", binary || s.Kind == transfer.KindBytes}, err
}

func (c *codec) append(b []byte, v transfer.Value) (_ []byte, err error) {
	if c.typed {
		if v, err = c.Fit(v); err != nil {
			return nil, err
		}
	}
	if !c.binary || c.Kind == transfer.KindBytes {
		return v.Append(b), nil
	}
	var bits uint64
	switch {
	case c.Kind != transfer.KindFloat:
		n, _ := v.Int64()
		bits = uint64(n)
	case c.Bits == 32:
		f, _ := strconv.ParseFloat(v.Text(), 32) // from its digits, since narrowing a double would round twice
		bits = uint64(math.Float32bits(float32(f)))
	default:
		f, _ := v.Float64()
		bits = math.Float64bits(f)
	}
	return append(b, binary.BigEndian.AppendUint64(make([]byte, 0, 8), bits)[8-max(1, c.Bits/8):]...), nil
}
