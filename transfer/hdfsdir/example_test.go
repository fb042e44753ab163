package hdfsdir_test

import (
	"context"
	"fmt"
	"io/fs"
	"log"

	"github.com/hivebridge/hivebridge/transfer/hdfsdir"
)

func ExampleClient_FS() {
	ctx := context.Background()
	client, err := hdfsdir.Open(ctx, "127.0.0.1:8020", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	table, err := client.FS(ctx, "/user/hive/warehouse/sales.db/daily")
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(fs.Glob(table, "dt=2015-*/*"))
}
