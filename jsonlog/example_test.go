package jsonlog_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/hivebridge/hivebridge/jsonlog"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

const orders = `{"data":{"userid":420001234,"total":12.50},"ordertype":1}
{"data":{"userid":420001235},"ordertype":2}`

func ExampleConvert() {
	columns, err := jsonlog.ParseColumns("user=data.userid, data.total, ordertype")
	if err != nil {
		log.Fatal(err)
	}
	opts := &jsonlog.Options{Format: hivetext.Format{Delimiter: "|"}}
	fmt.Println(jsonlog.Convert(context.Background(), os.Stdout, strings.NewReader(orders), columns, opts))
	// Output:
	// 420001234|12.50|1
	// 420001235|\N|2
	// 2 read, 2 written, 0 skipped, 0 rejected <nil>
}

func ExampleNewSource() {
	src, err := jsonlog.NewSource(strings.NewReader(orders), []jsonlog.Column{
		{Name: "user", Path: []string{"data", "userid"}, Type: "bigint"},
		{Name: "total", Path: []string{"data", "total"}},
	}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(transfertest.Collect(context.Background(), src))
	// Output: [[420001234 12.50] [420001235 NULL]] <nil>
}
