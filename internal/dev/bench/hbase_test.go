//go:build bench && linux

package bench

import (
	"fmt"
	"hash/crc64"
	"slices"
	"testing"
	"time"

	"github.com/tsuna/gohbase/hrpc"

	"github.com/hivebridge/hivebridge/examples/hive2hbase/events"
	"github.com/hivebridge/hivebridge/hbasesink"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

const eventCount = 200000

// intoHBase gives each run an empty table of 50 regions, and takes its checksum afterwards.
func intoHBase(b *testing.B, h *live.HBase, run func(*hbasesink.Sink) result) func() result {
	mapping, err := events.Mapping([]string{"shortappkey", "deviceId"}, "cf", 50)
	live.Must(b, err)
	return func() result {
		sink := hbasesink.New(h.Address, h.Table, mapping, &hbasesink.Options{Create: true})
		live.Must(b, sink.Prepare(b.Context()))
		r, rows, sum := run(sink), 0, crc64.New(crc64.MakeTable(crc64.ISO))
		h.Scan(h.Table, nil, nil, func(cells []*hrpc.Cell) {
			rows++
			for _, c := range cells {
				_, _ = sum.Write(slices.Concat(c.Row, c.Qualifier, c.Value))
			}
		})
		r.output = fmt.Sprint(rows, sum.Sum64())
		live.Must(b, h.Admin.DisableTable(hrpc.NewDisableTable(b.Context(), []byte(h.Table))))
		live.Must(b, h.Admin.DeleteTable(hrpc.NewDeleteTable(b.Context(), []byte(h.Table))))
		return r
	}
}

func BenchmarkPeersWriteToHBase(b *testing.B) {
	const sample = 5000
	h, file, java := live.NewHBase(b), textFile(b, eventRows(eventCount)), live.Java(b, "hbase", "testdata/Puts.java")
	rows, err := transfertest.Collect(b.Context(), eventRows(eventCount))
	live.Must(b, err)
	inJava := func(how string, count int) func() result {
		return intoHBase(b, h, func(*hbasesink.Sink) (r result) {
			args := slices.Concat([]string{how, h.Address, h.Table, file, fmt.Sprint(count)}, events.Columns[:16], []string{"time"})
			_, err := fmt.Sscan(process(b, command(java, args...)).output, &r.cost)
			live.Must(b, err)
			return result{cost: r.cost * time.Duration(eventCount/count), sample: count % eventCount}
		})
	}
	race(b, 1,
		contender{"hbasesink", intoHBase(b, h, func(sink *hbasesink.Sink) result {
			return result{cost: timed(func() {
				_, err := transfer.Copy(b.Context(), sink, transfertest.NewSource(transfer.Strings(events.Columns...), rows...), nil)
				live.Must(b, err)
			})}
		})},
		contender{"Java's BufferedMutator", inJava("buffered", eventCount)},
		contender{"Java, a put a row, a sample", inJava("single", sample)},
	)
}
