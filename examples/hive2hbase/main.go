// Hive2hbase writes a day of device events from Hive to HBase, under salted keys.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/hivebridge/hivebridge/examples/hive2hbase/events"
	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/hbasesink"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/transfer"
)

const usage = `Usage: hive2hbase --table db.t --day D --hbase-table T [options]

Reads one partition of events, and writes each as a row with the key NNN|shortappkey|deviceId.
An event with a blank deviceId is skipped, and any other blank becomes the text null.
Of events with one key, any may win, unless --order-by says which.

--in-cluster has Hive do the writing, through its own HBase settings, so it also serves clusters with Kerberos.
It fails on a key that is not ASCII. Without HBASE_ZK, it needs the HBase table to exist.

Example:
  hive2hbase --table ods_event_detail --day 20190718 --hbase-table devices --order-by urlTime`

type job struct {
	*cli.Command
	table, hbaseTable, partitionKey string
	day                             time.Time
	order                           []ordering
	mapping                         *hbasemap.Mapping
	inCluster, create, allowEmpty   bool
}

func main() {
	j := &job{Command: cli.NewJob("hive2hbase", usage)}
	j.StringVar(&j.table, "table", "", "the Hive `table`")
	day := j.String("day", "", "the `date` of its partition (default yesterday)")
	j.StringVar(&j.partitionKey, "partition-key", "dt", "its partition `column`")
	j.StringVar(&j.hbaseTable, "hbase-table", "", "the HBase `table`")
	key := j.StringSlice("key-columns", []string{"shortappkey", "deviceId"}, "the `columns` of the row key")
	family := j.String("family", "cf", "the column `family`")
	buckets := j.Int("buckets", 50, "spread the keys over `N` buckets")
	order := j.StringSlice("order-by", nil, "the event that comes last by these `columns` wins; add DESC to reverse one")
	j.BoolVar(&j.inCluster, "in-cluster", false, "have Hive's own engine write the rows")
	j.BoolVar(&j.create, "create", true, "create the HBase table if it is missing, with a region for each bucket")
	j.BoolVar(&j.allowEmpty, "allow-empty", false, "accept a partition with no rows")
	j.UseRejects()
	j.UseHive()
	j.UseHBase()
	j.ParseArgs(os.Args[1:], "", "")
	if j.table == "" || j.hbaseTable == "" || j.inCluster && j.AllowsRejects() {
		j.Check(cli.Usage("--table and --hbase-table are needed, and --in-cluster cannot reject rows"))
	}
	var err error
	j.day, err = cli.Day("--day", *day, time.Local)
	j.Check(err)
	j.order, err = parseOrder(*order)
	j.Check(err)
	if j.mapping, err = events.Mapping(*key, *family, *buckets); err != nil {
		j.Check(cli.Usage("%w", err))
	}
	j.Run(j.run)
}

func (j *job) run(ctx context.Context) error {
	address, err := j.NeedServer("hbase-zk")
	if err != nil && !j.inCluster && !j.DryRun {
		return err
	}
	hive, err := j.Hive(ctx)
	if err != nil {
		return err
	}
	defer hive.Close()
	query, err := j.selectDay(ctx, hive)
	if err != nil {
		return err
	}
	sink := hbasesink.New(address, j.hbaseTable, j.mapping, &hbasesink.Options{Create: j.create})
	if address != "" && !j.DryRun {
		if err := sink.Prepare(ctx); err != nil {
			return err
		}
	}
	if j.inCluster {
		err = j.insert(ctx, hive, query)
	} else {
		err = j.stream(ctx, hive, j.inOrder(query), sink)
	}
	if err == nil && !j.DryRun && j.Stats.Read == 0 && !j.allowEmpty {
		return errors.New("the partition has no rows: --allow-empty accepts that")
	}
	return err
}

func (j *job) stream(ctx context.Context, hive *hs2.Session, query string, sink transfer.Sink) error {
	if j.DryRun {
		_, cells, err := j.mapping.Hive()
		fmt.Printf("%s;\n-- would be written to %s as %s\n", query, j.hbaseTable, cells)
		return err
	}
	rows, err := hive.Query(ctx, query)
	if err != nil {
		return err
	}
	j.Summary = j.hbaseTable
	return j.Copy(ctx, sink, transfer.Map(rows, nil, events.Clean))
}
