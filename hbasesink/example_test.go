package hbasesink_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hivebridge/hivebridge/hbasesink"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/rowkey"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func ExampleNew() {
	salter, err := rowkey.New(50, nil)
	if err != nil {
		log.Fatal(err)
	}
	mapping := &hbasemap.Mapping{
		Key:   hbasemap.Key{Columns: []string{"app", "device"}, Salter: salter},
		Cells: hbasemap.Family("cf", "device", "city"),
	}

	schema := transfer.Strings("app", "device", "city")
	rows := transfertest.NewSource(schema, transfertest.Row("app01", "dev1", "杭州"))
	sink := hbasesink.New("127.0.0.1:2181", "devices", mapping, &hbasesink.Options{Create: true})
	fmt.Println(transfer.Copy(context.Background(), sink, rows, nil))
}
