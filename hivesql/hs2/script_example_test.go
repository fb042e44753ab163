package hs2_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
)

func ExampleSession_RunScript() {
	ctx := context.Background()
	script, err := hivesql.NewScript("daily.hql", `
		INSERT OVERWRITE TABLE daily PARTITION (dt = '${day}')
		SELECT shop, count(*) FROM visits WHERE dt = '${day}' GROUP BY shop;`,
		&hivesql.ScriptOptions{
			Variables: map[string]string{"day": "2015-01-01"},
			Settings:  map[string]string{"tez.queue.name": "etl"},
			Logger:    slog.Default(),
		})
	if err != nil {
		log.Fatal(err)
	}

	hive, err := hs2.Open(ctx, "jdbc:hive2://127.0.0.1:10000/sales;user=etl", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer hive.Close()

	if err := hive.RunScript(ctx, script, nil); err != nil {
		log.Print(err)
	}
}

func ExampleURLVariables() {
	fmt.Println(hs2.URLVariables("jdbc:hive2://127.0.0.1:10000/sales;user=etl?tez.queue.name=etl#day=2015-01-01"))
	// Output: map[hiveconf:tez.queue.name:etl hivevar:day:2015-01-01] <nil>
}
