package main

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/hbasesink"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/transfer"
)

// cleanupTimeout is for the whole demo and the dropping of its tables, which goes on after Ctrl-C.
const cleanupTimeout = 10 * time.Minute

// A demo is one Hive table over one HBase table.
type demo struct {
	hiveTable  string
	hbaseTable string
	kind       ddlgen.Kind
	mapping    hbasemap.Mapping
	viaHBase   transfer.Row
	viaHive    string // a row, as VALUES takes it
}

func (d demo) run(ctx context.Context, c *cli.Command) (err error) {
	table, err := ddlgen.FromHBase(d.hiveTable, d.hbaseTable, &d.mapping)
	if err != nil {
		return err
	}
	table.Kind = d.kind
	create, err := table.SQL()
	if err != nil {
		return err
	}
	c.Printf("%s;\n\n", create)
	if c.DryRun {
		return nil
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
	cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()

	// The HBase table of an external table must exist first, and outlives it. Hive makes and drops a managed one's.
	sink := hbasesink.New(address, d.hbaseTable, &d.mapping, &hbasesink.Options{Create: d.kind == ddlgen.External})
	if d.kind == ddlgen.External {
		if err := sink.Prepare(ctx); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, d.dropHBaseTable(cleanup, address)) }()
	}
	if err := table.Create(ctx, hive); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, hive.Exec(cleanup, "DROP TABLE "+d.hiveTable)) }()

	if err := d.writeBothWays(ctx, hive, sink, table); err != nil {
		return err
	}
	if err := d.showThroughHive(ctx, c, hive); err != nil {
		return err
	}
	return d.showThroughHBase(ctx, c, address)
}

func (d demo) writeBothWays(ctx context.Context, hive *hs2.Session, sink transfer.Sink, table *ddlgen.Table) error {
	var schema transfer.Schema
	for _, column := range table.Columns {
		schema = append(schema, transfer.Column{Name: column.Name})
	}
	if _, err := transfer.Copy(ctx, sink, transfer.FromSlice(schema, []transfer.Row{d.viaHBase}), nil); err != nil {
		return err
	}
	return hive.Exec(ctx, "INSERT INTO "+d.hiveTable+" VALUES "+d.viaHive)
}

func (d demo) showThroughHive(ctx context.Context, c *cli.Command, hive *hs2.Session) error {
	rows, err := hive.QueryAll(ctx, "SELECT * FROM "+d.hiveTable)
	if err != nil {
		return err
	}
	c.Printf("Hive reads:  %q\n", rows)
	return nil
}

func (d demo) showThroughHBase(ctx context.Context, c *cli.Command, address string) error {
	hosts, root := cli.SplitZooKeeper(address)
	hbase := gohbase.NewClient(hosts, gohbase.ZookeeperRoot(root))
	defer hbase.Close()
	scan, err := hrpc.NewScanStr(ctx, d.hbaseTable)
	if err != nil {
		return err
	}

	c.Printf("HBase reads:")
	defer c.Printf("\n\n")
	scanner := hbase.Scan(scan)
	for {
		row, err := scanner.Next()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		for _, cell := range row.Cells {
			c.Printf(" %s/%s:%s=%q", cell.Row, cell.Family, cell.Qualifier, cell.Value)
		}
	}
}

func (d demo) dropHBaseTable(ctx context.Context, address string) error {
	hosts, root := cli.SplitZooKeeper(address)
	admin := gohbase.NewAdminClient(hosts, gohbase.ZookeeperRoot(root))
	disableErr := admin.DisableTable(hrpc.NewDisableTable(ctx, []byte(d.hbaseTable)))
	return errors.Join(disableErr, admin.DeleteTable(hrpc.NewDeleteTable(ctx, []byte(d.hbaseTable))))
}
