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

const hbaseKeys = 10000

// behindProxies returns a ZooKeeper address through which every region server is reached by proxy too.
func behindProxies(t *testing.T, h *live.HBase, n *Network) string {
	for _, server := range h.Servers() {
		port := strings.Split(server, ",")[1]
		_, proxyPort, _ := net.SplitHostPort(proxy(t, n, "127.0.0.1:"+port))
		n.Replacements = append(n.Replacements,
			[2]string{addressInMeta(port), addressInMeta(proxyPort)},
			[2]string{addressInZooKeeper(port), addressInZooKeeper(proxyPort)},
		)
	}
	return proxy(t, n, h.Address)
}

// addressInMeta returns a region server's address as the table hbase:meta holds it.
func addressInMeta(port string) string {
	return "localhost:" + port
}

// addressInZooKeeper returns a region server's address as ZooKeeper holds it, in protobuf.
func addressInZooKeeper(port string) string {
	const portTag = "\x10" // field 2, a varint

	number, _ := strconv.ParseUint(port, 10, 16)
	return "localhost" + portTag + string(binary.AppendUvarint(nil, number))
}

// hbaseRows returns a row of (id, version) for each key.
// Every tenth key comes first with a wrong version, which its next row must overwrite.
func hbaseRows(version int) transfer.Source {
	var rows []transfer.Row
	for id := range hbaseKeys {
		if id%10 == 0 {
			rows = append(rows, transfertest.Row(fmt.Sprint(id), "-1"))
		}
		rows = append(rows, transfertest.Row(fmt.Sprint(id), fmt.Sprint(version)))
	}
	return transfertest.NewSource(transfer.Strings("id", "version"), rows...)
}

func versionInHBase(h *live.HBase) int {
	rowsByVersion := map[string]int{}
	h.Scan(h.Table, nil, nil, func(cells []*hrpc.Cell) {
		rowsByVersion[string(cells[0].Value)]++
	})

	for text, rows := range rowsByVersion {
		if rows == hbaseKeys {
			version, _ := strconv.Atoi(text)
			return version
		}
	}
	return noVersion
}

func hbaseScenarios(t *testing.T) []scenario {
	const minBytesPerPut = 20

	h := live.NewHBase(t)
	toHBase := &Network{}
	address := behindProxies(t, h, toHBase)
	salter, _ := rowkey.New(4, nil)
	mapping := &hbasemap.Mapping{
		Key:   hbasemap.Key{Columns: []string{"id"}, Salter: salter},
		Cells: hbasemap.Family("cf", "version"),
	}

	write := &job{
		run: func(ctx context.Context, version int) error {
			options := &hbasesink.Options{Create: true, Timeout: clientTimeout}
			sink := hbasesink.New(address, h.Table, mapping, options)
			_, err := transfer.Copy(ctx, sink, hbaseRows(version), nil)
			return err
		},
		targetVersion: func() int { return versionInHBase(h) },
		leftovers:     func() []string { return nil },
		networks:      []*Network{toHBase},
		mayWriteSome:  true,
	}
	write.measure(t)

	if write.traffic[toHBase] < hbaseKeys*minBytesPerPut {
		t.Fatal("the puts do not pass through the proxy")
	}
	// This scan also connects the test's own client, before goroutines are counted.
	if write.targetVersion() != write.version {
		t.Fatal("a run with no fault lost rows")
	}

	all := []scenario{{name: "HBase cancelled", job: write, run: cancelled}}
	for _, kind := range networkFaults {
		name := "HBase " + string(kind)
		all = append(all, scenario{name: name, job: write, run: atRandomByte(toHBase, kind)})
	}
	return all
}
