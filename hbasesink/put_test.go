package hbasesink

import (
	"bytes"
	"testing"

	"github.com/tsuna/gohbase/hrpc"
	"github.com/tsuna/gohbase/region"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
)

// checkPack compares with the bytes that gohbase sends. A negative timestamp stands for none.
func checkPack(t *testing.T, key, qualifier, value string, timestamp int64) {
	m := hbasemap.Mutation{
		Key: []byte(key),
		Puts: []hbasemap.CellValue{
			{Family: "cf", Qualifier: qualifier, Value: []byte(value)},
			{Family: "other", Qualifier: "q"},
		},
	}
	var options []callOption
	if timestamp >= 0 {
		m.Timestamp = &timestamp
		options = append(options, hrpc.TimestampUint64(uint64(timestamp)))
	}

	var want []byte
	for i := range m.Puts {
		request, err := hrpc.NewPut(t.Context(), []byte("t"), m.Key, byFamily(m.Puts[i:i+1]), options...)
		if err != nil {
			t.Fatal(err)
		}
		request.SetRegion(region.NewInfo(0, nil, []byte("t"), nil, nil, nil))
		_, parts, _ := request.SerializeCellBlocks()
		want = append(want, bytes.Join(parts, nil)...)
	}
	if got := pack(&m); !bytes.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestPackedCellsAreThoseOfGohbase(t *testing.T) {
	texts := sample.Strings(11, 502)
	timestamps := []int64{-1, 0, 1563408000000}
	for i := range 500 {
		checkPack(t, "k"+texts[i], texts[i+1], texts[i+2], timestamps[i%3])
	}
}

func FuzzPack(f *testing.F) {
	f.Add("004|a|b", "q", "", int64(-1))
	f.Fuzz(checkPack)
}
