//go:build integration && unix

package faults

import (
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"strconv"
	"strings"
	"testing"

	"github.com/tsuna/gohbase/hrpc"

	"github.com/hivebridge/hivebridge/hbasesink"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/rowkey"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// behindProxies returns a ZooKeeper address through which every region server is reached by proxy too.
func behindProxies(t *testing.T, h *live.HBase, n *Network) string {
	varint := func(port string) string {
		number, _ := strconv.ParseUint(port, 10, 16)
		return string(binary.AppendUvarint(nil, number))
	}
	for _, server := range h.Servers() {
		port := strings.Split(server, ",")[1]
		_, other, _ := net.SplitHostPort(proxy(t, n, "127.0.0.1:"+port))
		n.Replacements = append(n.Replacements,
			[2]string{"localhost:" + port, "localhost:" + other},                       // in hbase:meta
			[2]string{"localhost\x10" + varint(port), "localhost\x10" + varint(other)}) // in ZooKeeper
	}
	return proxy(t, n, h.Address)
}

func hbaseScenarios(t *testing.T) []scenario {
	const keys = 10000
	h, toHBase := live.NewHBase(t), &Network{}
	address := behindProxies(t, h, toHBase)
	salter, _ := rowkey.New(4, nil)
	mapping := &hbasemap.Mapping{Key: hbasemap.Key{Columns: []string{"id"}, Salter: salter}, Cells: hbasemap.Family("cf", "version")}
	write := &job{
		networks: []*Network{toHBase}, partial: true, leftovers: func() []string { return nil },
		run: func(ctx context.Context, version int) error {
			var rows []transfer.Row
			for id := range keys {
				if id%10 == 0 { // which the next row must overwrite
					rows = append(rows, transfertest.Row(fmt.Sprint(id), "-1"))
				}
				rows = append(rows, transfertest.Row(fmt.Sprint(id), fmt.Sprint(version)))
			}
			sink := hbasesink.New(address, h.Table, mapping, &hbasesink.Options{Create: true, Timeout: patience})
			_, err := transfer.Copy(ctx, sink, transfertest.NewSource(transfer.Strings("id", "version"), rows...), nil)
			return err
		},
		state: func() int {
			counts := map[string]int{}
			h.Scan(h.Table, nil, nil, func(cells []*hrpc.Cell) { counts[string(cells[0].Value)]++ })
			for version, n := range counts {
				if number, _ := strconv.Atoi(version); n == keys {
					return number
				}
			}
			return -1
		},
	}
	if write.measure(t); write.traffic[toHBase] < keys*20 {
		t.Fatal("the puts do not pass through the proxy")
	}
	if write.state() != write.version { // which also connects the test's own client, before goroutines are counted
		t.Fatal("a run with no fault lost rows")
	}
	all := []scenario{{"HBase cancelled", write, cancelled}}
	for _, kind := range []Kind{Cut, Reset, Stall} {
		all = append(all, scenario{"HBase " + string(kind), write, atRandomByte(toHBase, kind)})
	}
	return all
}
