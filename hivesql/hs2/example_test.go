package hs2_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func ExampleSession_Run() {
	ctx := context.Background()
	script, err := hivesql.RenderScript(`
		SET hive.exec.parallel=true;
		INSERT OVERWRITE TABLE daily PARTITION (dt = '{$date}')
		SELECT shop, count(*) FROM visits WHERE dt = '{$date}' GROUP BY shop;`,
		hivesql.Params{"date": "2015-01-01"})
	if err != nil {
		log.Fatal(err)
	}

	opts := &hs2.Options{OnLog: func(line string) { log.Print(line) }}
	hive, err := hs2.Open(ctx, "jdbc:hive2://127.0.0.1:10000/sales;user=etl", opts)
	if err != nil {
		log.Fatal(err)
	}
	defer hive.Close()

	if err := hive.Run(ctx, script, nil); err != nil {
		log.Print(err)
	}
}

func ExampleSession_ReadTable() {
	ctx := context.Background()
	hive, err := hs2.Open(ctx, "jdbc:hive2://127.0.0.1:10000", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer hive.Close()

	rows, err := hive.ReadTable(ctx, "sales.daily", &hivesql.Selection{
		Columns:   []string{"shop", "pv"},
		Partition: hivesql.Partition{"dt": "2015-01-01"},
	})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(transfer.Copy(ctx, new(transfertest.Sink), rows, nil))
}
