// Hbasetable shows Hive tables over HBase tables, written and read from both sides.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/hbasesink"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

const usage = `Usage: hbasetable [options]

Makes a managed and an external Hive table over HBase. Into each it writes one row through HBase and one through
Hive, and reads both from both sides. All names end in a random word, and all tables are dropped at the end.

Example:
  localstack up hive hbase && eval "$(localstack env)" && hbasetable`

type demo struct {
	hiveTable, hbaseTable string
	kind                  ddlgen.Kind
	mapping               hbasemap.Mapping
	viaHBase              transfer.Row
	viaHive               string
}

var demos = []demo{
	{"hbasetbl", "xyz", ddlgen.Managed, hbasemap.Mapping{
		Key:   hbasemap.Key{Columns: []string{"key"}, Type: "int"},
		Cells: []hbasemap.Cell{{Column: "value", Family: "cf1", Qualifier: "val"}},
	}, transfertest.Row("1", "from HBase"), "(2, 'from Hive')"},
	{"tmp_order", "t_order", ddlgen.External, hbasemap.Mapping{
		Key:   hbasemap.Key{Columns: []string{"key"}},
		Cells: []hbasemap.Cell{{Column: "id", Family: "order", Qualifier: "order_id"}, {Column: "user_id", Family: "order"}},
	}, transfertest.Row("o1", "1001", "from HBase"), "('o2', '1002', 'from Hive')"},
}

func main() {
	c := cli.NewJob("hbasetable", usage)
	c.UseHive()
	c.UseHBase()
	c.ParseArgs(os.Args[1:], "", "")
	c.Run(func(ctx context.Context) error {
		suffix := "_" + strings.ToLower(rand.Text()[:8])
		for _, d := range demos {
			d.hiveTable, d.hbaseTable = d.hiveTable+suffix, d.hbaseTable+suffix
			if err := d.run(ctx, c); err != nil {
				return err
			}
		}
		c.Summary = "both tables shown"
		return nil
	})
}

func (d demo) run(ctx context.Context, c *cli.Command) (err error) {
	table, err := ddlgen.FromHBase(d.hiveTable, d.hbaseTable, &d.mapping)
	if err != nil {
		return err
	}
	table.Kind = d.kind
	create, err := table.SQL()
	if fmt.Printf("%s;\n\n", create); err != nil || c.DryRun {
		return err
	}
	address, err := c.NeedServer("hbase-zk")
	if err != nil {
		return err
	}
	hive, err := c.Hive(ctx)
	if err != nil {
		return err
	}
	defer hive.Close()
	sink := hbasesink.New(address, d.hbaseTable, &d.mapping, &hbasesink.Options{Create: d.kind == ddlgen.External})
	hosts, root := cli.SplitZooKeeper(address)
	cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Minute)
	defer cancel()
	if d.kind == ddlgen.External { // its HBase table must exist first, and outlives it
		if err := sink.Prepare(ctx); err != nil {
			return err
		}
		admin, name := gohbase.NewAdminClient(hosts, gohbase.ZookeeperRoot(root)), []byte(d.hbaseTable)
		defer func() {
			err = errors.Join(err, admin.DisableTable(hrpc.NewDisableTable(cleanup, name)), admin.DeleteTable(hrpc.NewDeleteTable(cleanup, name)))
		}()
	}
	if err := table.Create(ctx, hive); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, hive.Exec(cleanup, "DROP TABLE "+d.hiveTable)) }()

	var schema transfer.Schema
	for _, column := range table.Columns {
		schema = append(schema, transfer.Column{Name: column.Name})
	}
	if _, err := transfer.Copy(ctx, sink, transfertest.NewSource(schema, d.viaHBase), nil); err != nil {
		return err
	}
	if err := hive.Exec(ctx, "INSERT INTO "+d.hiveTable+" VALUES "+d.viaHive); err != nil {
		return err
	}
	hbase := gohbase.NewClient(hosts, gohbase.ZookeeperRoot(root))
	defer hbase.Close()
	return d.show(ctx, hive, hbase)
}

func (d demo) show(ctx context.Context, hive *hs2.Session, hbase gohbase.Client) error {
	rows, err := hive.QueryAll(ctx, "SELECT * FROM "+d.hiveTable)
	if err != nil {
		return err
	}
	fmt.Printf("Hive reads:  %q\nHBase reads:", rows)
	defer fmt.Print("\n\n")
	scan, err := hrpc.NewScanStr(ctx, d.hbaseTable)
	if err != nil {
		return err
	}
	for scanner := hbase.Scan(scan); ; {
		row, err := scanner.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		for _, cell := range row.Cells {
			fmt.Printf(" %s/%s:%s=%q", cell.Row, cell.Family, cell.Qualifier, cell.Value)
		}
	}
}
