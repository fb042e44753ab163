//go:build bench && linux

package bench

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/hbasesink"
	"github.com/hivebridge/hivebridge/internal/dev/live"
)

// scale runs a job once at its usual size, and once at ten times that.
func scale(b *testing.B, name string, run func(b *testing.B, times int) result) {
	b.Run(name, func(b *testing.B) {
		one, ten := run(b, 1), run(b, 10)
		fmt.Printf("\n  %-18s %.2f s and %.0f MB; at ten times the size, %.1f times as long and %.0f MB\n",
			name, one.cost.Seconds(), one.peakMB, float64(ten.cost)/float64(one.cost), ten.peakMB)
	})
}

func BenchmarkScale(b *testing.B) {
	scale(b, "json2hive", func(b *testing.B, times int) result {
		// The best of five, since a job this short mostly shows how long the kernel takes to find pages for its output.
		src, root, runs := logs(b, 2000*times), b.TempDir(), make([]result, 5)
		for i := range runs {
			runs[i] = convertDay(b, src, root)
		}
		return slices.MinFunc(runs, func(x, y result) int { return cmp.Compare(x.cost, y.cost) })
	})
	scale(b, "hivef", func(b *testing.B, times int) result {
		p := live.Example(b, "hivef", "-").Input("SELECT * FROM t").With("HIVE_URL=" + inHive(b, eventRows(million*times)).URL)
		p.Stdout = io.Discard
		return process(b, p.Cmd)
	})
	for name, bulk := range map[string]bool{"hive2mysql": false, "hive2mysql --bulk": true} {
		scale(b, name, func(b *testing.B, times int) result {
			return exporter(b, inHive(b, numberRows(million*times)), live.NewMySQL(b))(bulk)()
		})
	}
	scale(b, "hive2hbase", func(b *testing.B, times int) result {
		hive, h := inHive(b, eventRows(eventCount*times)), live.NewHBase(b)
		r := intoHBase(b, h, func(*hbasesink.Sink) result {
			return process(b, live.Example(b, "hive2hbase", "--table", "t", "--partition-key", "day", "--day", "20190718", "--hbase-table", h.Table).
				With("HIVE_URL="+hive.URL, "HBASE_ZK="+h.Address).Cmd)
		})()
		if !strings.HasPrefix(r.output, fmt.Sprint(eventCount*times, " ")) {
			b.Fatal("rows are missing:", r.output)
		}
		return r
	})
}
