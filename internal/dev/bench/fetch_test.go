//go:build bench && linux

package bench

import (
	"fmt"
	"io"
	"net"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/beltran/gohive"

	"github.com/hivebridge/hivebridge/examples/hive2hbase/events"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
)

var hostPort = regexp.MustCompile(`127\.0\.0\.1:\d+`)

func weigh(column int, text string) int { return (column+1)*len(text) + int(text[len(text)-1]) }

// Its times are the client's CPU.
func BenchmarkPeersFetchFromHive(b *testing.B) {
	hive, java := inHive(b, eventRows(million)), live.Java(b, "jdbc", "testdata/Jdbc.java")
	names := strings.Fields(strings.ToLower(strings.Join(events.Columns, " ")))
	query := "SELECT " + strings.Join(names, ", ") + " FROM " + hive.Database + ".t"
	summed := func(fetch func() int) func() result {
		return func() (r result) {
			r.cost = ownCPU(func() { r.output = fmt.Sprint(fetch()) })
			return r
		}
	}
	race(b, 1,
		contender{"hs2", summed(func() (sum int) {
			rows, err := hive.Query(b.Context(), query)
			live.Must(b, err)
			defer rows.Close()
			for batch := transfer.NewBatch(rows.Schema()); ; batch.Reset() {
				if err = rows.Read(b.Context(), batch); err == io.EOF {
					return sum
				}
				live.Must(b, err)
				for i := range batch.Len() {
					for column, v := range batch.Row(i) {
						sum += weigh(column, v.Text())
					}
				}
			}
		})},
		contender{"hive-jdbc, warm", func() (r result) {
			_, err := fmt.Sscan(process(b, command(java, "fetch", hive.URL, query)).output, &r.cost, &r.output)
			live.Must(b, err)
			return r
		}},
		contender{"gohive's RowMap", summed(func() (sum int) {
			host, port, _ := net.SplitHostPort(hostPort.FindString(hive.URL))
			number, _ := strconv.Atoi(port)
			config := gohive.NewConnectConfiguration()
			config.FetchSize = 10000
			conn, err := gohive.Connect(host, number, "NONE", config)
			live.Must(b, err)
			defer conn.Close()
			cursor := conn.Cursor()
			for cursor.Exec(b.Context(), query); cursor.Err == nil && cursor.HasMore(b.Context()); {
				row := cursor.RowMap(b.Context())
				for column, name := range names {
					sum += weigh(column, row[name].(string))
				}
			}
			live.Must(b, cursor.Err)
			return sum
		})},
	)
}
