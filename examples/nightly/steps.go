package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/examples/viewdepth/report"
	"github.com/hivebridge/hivebridge/hbasesink"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/jsonlog"
	"github.com/hivebridge/hivebridge/rowkey"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

const date = "2014-12-11"

var day, _ = time.Parse(time.DateOnly, date)

var steps = []struct {
	title string
	run   func(*night, context.Context) error
}{
	{"A day of JSON logs becomes a Hive partition", (*night).logs},
	{"A MySQL table becomes a Parquet table in Hive", (*night).importApps},
	{"A script with {$date} sums the sales, and the day is replaced in MySQL", (*night).sales},
	{"Each buyer's last order goes to HBase under a salted key, and Hive reads it there", (*night).buyers},
	{"Page views in HBase become the view-depth report in MySQL", (*night).viewDepth},
}

func (n *night) logs(ctx context.Context) error {
	const linesPerFile = 20
	src := filepath.Join(n.dir, "logs")
	dst := filepath.Join(n.dir, day.Format("20060102"))
	if err := sample.OrderLogs(src, day, linesPerFile); err != nil {
		return err
	}

	files, err := jsonlog.ListDay(src, nil)
	if err != nil {
		return err
	}
	columns, err := jsonlog.ParseColumns("data.userid, data.appid, at=data.time, ordertype")
	if err != nil {
		return err
	}
	format := hivetext.Format{Delimiter: "|", Escape: `\`}
	stats, err := jsonlog.PublishDay(ctx, dst, files.Files, columns, &jsonlog.Options{Format: format})
	if err != nil {
		return err
	}

	const create = "CREATE TABLE orders (userid bigint, appid int, `at` timestamp, ordertype int) " +
		"PARTITIONED BY (dt string) STORED AS ORC"
	if err := n.hive.Exec(ctx, create); err != nil {
		return err
	}
	load := n.load
	load.Partition = hivesql.Partition{"dt": date}
	text := hiveload.Files{Dir: dst, Format: format, Rows: &stats.Written}
	if _, err := hiveload.Load(ctx, n.hive, "orders", text, &load); err != nil {
		return err
	}
	return n.showHive(ctx, fmt.Sprintf("%d minute files: %v", len(files.Files), stats), "SELECT * FROM orders LIMIT 2")
}

func (n *night) importApps(ctx context.Context) error {
	err := n.mysql(ctx, "CREATE TABLE @.apps (id int unsigned COMMENT '主键id', name varchar(20), price decimal(8,2))",
		"INSERT INTO @.apps VALUES (1005, 'Baker''s Quest', 0.99), (1006, '三国', 6), (1007, 'Star|Port', 12.5)")
	if err != nil {
		return err
	}

	source, err := ddlgen.ReadMySQL(ctx, n.db, n.name, "apps")
	if err != nil {
		return err
	}
	table, _, err := ddlgen.FromMySQL(source, nil)
	if err != nil {
		return err
	}
	table.Kind = ddlgen.Managed
	if err := table.Create(ctx, n.hive); err != nil {
		return err
	}

	rows, err := source.Rows(ctx, n.db, nil)
	if err != nil {
		return err
	}
	stats, err := transfer.Copy(ctx, hiveload.NewSink(n.hive, "apps", &n.load), rows, nil)
	if err != nil {
		return err
	}
	return n.showHive(ctx, stats.String(), "DESCRIBE apps")
}

const salesScript = `
CREATE TABLE IF NOT EXISTS sales (app string, orders bigint, revenue decimal(18,2)) PARTITIONED BY (dt string);
INSERT OVERWRITE TABLE sales PARTITION (dt = '{$date}')
SELECT name, count(*), sum(price) FROM orders JOIN apps ON appid = id WHERE dt = '{$date}' GROUP BY name;`

func (n *night) sales(ctx context.Context) error {
	script, err := hivesql.RenderScript(salesScript, hivesql.Params{"date": date})
	if err != nil {
		return err
	}
	if err := n.hive.Run(ctx, script, nil); err != nil {
		return err
	}

	const create = "CREATE TABLE @.sales (app varchar(20), orders int, revenue decimal(12,2), dt date)"
	if err := n.mysql(ctx, create); err != nil {
		return err
	}
	rows, err := n.hive.ReadTable(ctx, "sales", &hivesql.Selection{Partition: hivesql.Partition{"dt": date}})
	if err != nil {
		return err
	}
	sink := mysqlsink.Replace(n.db, n.name+".sales", mysqlsink.Where("dt = ?", date), nil)
	stats, err := transfer.Copy(ctx, sink, rows, nil)
	if err != nil {
		return err
	}

	stored, err := n.queryMySQL(ctx, "SELECT orders, revenue, dt, app FROM @.sales ORDER BY orders")
	n.show(stats.String(), stored)
	return err
}

func (n *night) buyers(ctx context.Context) error {
	salter, err := rowkey.New(8, nil)
	if err != nil {
		return err
	}
	mapping := &hbasemap.Mapping{
		Key:   hbasemap.Key{Columns: []string{"appid", "userid"}, Salter: salter},
		Cells: hbasemap.Family("cf", "at", "ordertype"),
	}

	// Of the rows with one key the later wins, so each buyer's orders come in order of time.
	rows, err := n.hive.Query(ctx, "SELECT * FROM orders DISTRIBUTE BY userid SORT BY `at`, ordertype")
	if err != nil {
		return err
	}
	sink := hbasesink.New(n.zookeeper, n.name+"_devices", mapping, &hbasesink.Options{Create: true})
	stats, err := transfer.Copy(ctx, sink, rows, nil)
	if err != nil {
		return err
	}

	table, err := ddlgen.FromHBase("buyers", n.name+"_devices", mapping)
	if err != nil {
		return err
	}
	if err := table.Create(ctx, n.hive); err != nil {
		return err
	}
	return n.showHive(ctx, stats.String(), "SELECT * FROM buyers LIMIT 2")
}

func (n *night) viewDepth(ctx context.Context) error {
	r := report.Default()
	r.From = day
	r.To = day.AddDate(0, 0, 1)
	r.Zone = time.UTC
	r.Load = n.load
	r.MySQLTable = n.name + "." + r.MySQLTable
	r.Platforms.Table = n.name + "." + r.Platforms.Table
	r.Dates.Table = n.name + "." + r.Dates.Table

	events := report.SampleEvents(day)
	if err := r.CreateSample(ctx, n.hive, n.db, n.zookeeper, n.name+"_eventlog", events); err != nil {
		return err
	}
	stats, err := r.Run(ctx, n.hive, n.db)
	if err != nil {
		return err
	}

	rows, err := n.queryMySQL(ctx, "SELECT "+strings.Join(report.Bands, ", ")+
		" FROM @.stats_view_depth JOIN @.dimension_platform ON id = platform_dimension_id"+
		" WHERE platform_name = 'all' AND kpi_dimension_id = 5")
	if err != nil {
		return err
	}
	n.Printf("   %d events: %v\n   Users by pages viewed, on all platforms:\n", len(events), stats)
	for _, row := range rows {
		n.chart(report.Bands, row)
	}
	return nil
}
