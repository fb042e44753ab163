package mysqlsink_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func ExampleReplace() {
	db, err := sql.Open("mysql", "etl@tcp(127.0.0.1:3306)/report")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	rows := transfertest.NewSource(transfer.Strings("shop", "pv", "dt"), transfertest.Row("north", "12", "2015-01-01"))
	sink := mysqlsink.Replace(db, "daily", mysqlsink.Where("dt = ?", "2015-01-01"), nil)
	fmt.Println(transfer.Copy(context.Background(), sink, rows, nil))
}

func ExampleParseColumns() {
	fmt.Println(mysqlsink.ParseColumns("id, `order`"))
	// Output: [id order] <nil>
}
