//go:build bench && linux

package bench

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/examples/hive2hbase/events"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

const million = 1000000

// generated is a source whose rows are made as they are read.
type generated struct {
	schema   transfer.Schema
	fill     func(row transfer.Row, n int)
	next, of int
}

func (g *generated) Schema() transfer.Schema { return g.schema }
func (g *generated) Close() error            { return nil }

func (g *generated) Read(ctx context.Context, b *transfer.Batch) error {
	return b.Fill(ctx, func() error {
		if g.next == g.of {
			return io.EOF
		}
		g.next++
		g.fill(b.Add(transfer.Origin{Line: int64(g.next)}, nil), g.next)
		return nil
	})
}

func number(n, column int) int64 { return int64(n) * int64(7919*column+1) % 1000003 }

// numberRows are 11 BIGINTs and a date string.
func numberRows(count int) *generated {
	g := &generated{of: count, fill: func(row transfer.Row, n int) {
		for i := range 11 {
			row[i] = transfer.Int(number(n, i))
		}
		row[11] = transfer.String("2015-01-01")
	}}
	for i := range 11 {
		g.schema = append(g.schema, transfer.Column{Name: fmt.Sprint("c", i), Kind: transfer.KindInt})
	}
	g.schema = append(g.schema, transfer.Strings("dt")...)
	return g
}

// eventRows are 17 strings, each row with a key of its own.
func eventRows(count int) *generated {
	return &generated{schema: transfer.Strings(events.Columns...), of: count, fill: func(row transfer.Row, n int) {
		for i := range row {
			row[i] = transfer.String("value" + strconv.Itoa(int(number(n, i))%1000))
		}
		row[0] = transfer.String("device" + strconv.Itoa(n))
	}}
}

var tabs = hivetext.Format{Delimiter: "\t"}

// textFile returns the first file of a folder of the rows.
func textFile(b *testing.B, rows *generated) string {
	dir := filepath.Join(b.TempDir(), "rows")
	_, err := transfer.Copy(b.Context(), hivetext.NewSink(dir, &hivetext.Options{Format: tabs}), rows, nil)
	live.Must(b, err)
	return filepath.Join(dir, "part-00000.txt")
}

// inHive returns a database whose table t has the rows, in the partition day=20190718.
func inHive(b *testing.B, rows *generated) *live.Hive {
	table := ddlgen.Table{Name: "t", Text: &tabs, PartitionedBy: []hivesql.Column{{Name: "day", Type: "string"}}}
	for _, c := range rows.schema {
		table.Columns = append(table.Columns, hivesql.Column{Name: c.Name, Type: map[transfer.Kind]hivesql.Type{transfer.KindInt: "bigint", transfer.KindString: "string"}[c.Kind]})
	}
	hive := live.NewHive(b)
	live.Must(b, table.Create(b.Context(), hive))
	hive.Do("ALTER TABLE t ADD PARTITION (day = '20190718') LOCATION " + hivesql.Quote(filepath.Dir(textFile(b, rows))))
	hive.URL += "?hive.fetch.task.conversion.threshold=-1" // so that every size is read in the same way
	return hive
}
