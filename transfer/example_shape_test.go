package transfer_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// An order becomes its items.
func ExampleFlatMap() {
	orders := transfertest.NewSource(transfer.Strings("order_id", "skus"),
		transfertest.Row("17", "tea cup pot"),
		transfertest.Row("18", ""),
	)
	columns := orders.Schema().Without("skus").With(transfer.Strings("sku")...)
	splitOrder := func(_ context.Context, order *transfer.Record, emit func() *transfer.Record) error {
		for sku := range strings.FieldsSeq(order.Text("skus")) {
			item := emit()
			item.Set("sku", transfer.String(sku))
		}
		return nil
	}
	items := transfer.FlatMap(orders, columns, splitOrder)

	var sink transfertest.Sink
	stats, err := transfer.Copy(context.Background(), &sink, items, nil)
	fmt.Println(sink.Rows, stats, err)
	// Output: [[17 tea] [17 cup] [17 pot]] 2 read, 3 written, 1 skipped, 0 rejected <nil>
}

// Two results are joined end to end. Their columns are matched by name.
func ExampleConcat() {
	thisYear := transfertest.NewSource(transfer.Strings("shop", "pv"), transfertest.Row("north", "12"))
	archive := transfertest.NewSource(transfer.Strings("pv", "shop"), transfertest.Row("7", "south"))

	for record, err := range transfer.Records(context.Background(), transfer.Concat(thisYear, archive)) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(record.Text("shop"), record.Int64("pv"))
	}
	// Output:
	// north 12
	// south 7
}

// One read goes to two targets, each with its own counts.
func ExampleCopyAll() {
	events := transfertest.NewSource(transfer.Strings("type", "amount"),
		transfertest.Row("order", "12"),
		transfertest.Row("view", "0"),
	)
	onlyOrders := func(_ context.Context, _, event *transfer.Record) error {
		if event.Text("type") != "order" {
			return transfer.ErrSkip
		}
		return nil
	}

	var orders, archive transfertest.Sink
	stats, err := transfer.CopyAll(context.Background(), events, nil,
		transfer.Branch{Name: "orders", Sink: &orders, Columns: transfer.Strings("amount"), Map: onlyOrders},
		transfer.Branch{Name: "archive", Sink: &archive},
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(orders.Rows, stats[0])
	fmt.Println(archive.Rows, stats[1])
	// Output:
	// [[12]] 2 read, 1 written, 1 skipped, 0 rejected
	// [[order 12] [view 0]] 2 read, 2 written, 0 skipped, 0 rejected
}

func ExampleFromStructs() {
	type sale struct {
		Shop   string
		Price  string    `db:"price,decimal"`
		Day    time.Time `db:"dt,date"`
		Coupon *string
	}
	sales := []sale{{Shop: "north", Price: "12.50", Day: time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC)}}

	src := transfer.FromStructs(transfer.Each(sales))
	rows, err := transfertest.Collect(context.Background(), src)
	if err != nil {
		log.Fatal(err)
	}
	text, err := json.Marshal(rows)
	fmt.Println(src.Schema().Names(), string(text), err)
	// Output: [Shop price dt Coupon] [["north",12.50,"2015-01-01",null]] <nil>
}

func ExampleStructs() {
	type visit struct {
		Shop  string
		Pages sql.NullInt16 `db:"pv"`
	}
	rows := transfertest.NewSource(transfer.Strings("shop", "pv"),
		transfertest.Row("north", "12"),
		transfertest.Row("south", "70000"),
	)
	for v, err := range transfer.Structs[visit](context.Background(), rows) {
		if err != nil {
			fmt.Println(err)
			break
		}
		fmt.Println(v.Shop, v.Pages.Int16)
	}
	// Output:
	// north 12
	// row 2, column pv: field Pages: "70000" does not fit int16
}
