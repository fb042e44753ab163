//go:build integration

package cookbook

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"time"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

type product struct {
	ID    int64
	Price string    `db:"price,decimal"`
	Added time.Time `db:"added_at"`
	Note  sql.NullString
}

// A slice of structs is upserted into MySQL.
func Example_structsIntoMySQL() {
	products := []product{
		{ID: 1, Price: "12.50", Added: time.Date(2024, 1, 2, 3, 4, 5, 0, time.UTC)},
		{ID: 2, Price: "0.99", Added: time.Date(2024, 1, 3, 0, 0, 0, 0, time.UTC)},
	}
	sink := mysqlsink.Upsert(db, "products", []string{"id"}, nil)
	fmt.Println(transfer.Copy(context.Background(), sink, transfer.FromStructs(transfer.Each(products)), nil))
	// Output: 2 read, 2 written, 0 skipped, 0 rejected <nil>
}

const newProducts = `SELECT 1 AS id, CAST(12.5 AS decimal(6,2)) AS price,
	TIMESTAMP '2024-01-02 03:04:05' AS added_at, CAST(NULL AS string) AS note`

// A Hive query is ranged over as structs.
func Example_hiveAsStructs() {
	ctx := context.Background()
	rows, err := hive.Query(ctx, newProducts)
	if err != nil {
		log.Fatal(err)
	}
	for p, err := range transfer.Structs[product](ctx, rows) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(p.ID, p.Price, p.Added, p.Note.Valid)
	}
	// Output: 1 12.50 2024-01-02 03:04:05 +0000 UTC false
}

// The results of two queries are joined end to end, by the names of their columns.
func Example_twoQueries() {
	ctx := context.Background()
	recent, err := hive.Query(ctx, "SELECT 'north' AS shop, 12 AS pv")
	if err != nil {
		log.Fatal(err)
	}
	archived, err := hive.Query(ctx, "SELECT 7 AS pv, 'south' AS shop")
	if err != nil {
		log.Fatal(err)
	}

	sink := mysqlsink.Replace(db, "visits", mysqlsink.All(), nil)
	fmt.Println(transfer.Copy(ctx, sink, transfer.Concat(recent, archived), nil))
	// Output: 2 read, 2 written, 0 skipped, 0 rejected <nil>
}
