package transfer_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func Example() {
	orders := transfertest.NewSource(transfer.Strings("shop", "amount"),
		transfertest.Row("north", "12"),
		transfertest.Row("test", "1"),
		transfertest.Row("south", "a dozen"),
	)
	out := transfer.Schema{{Name: "shop", Kind: transfer.KindString}, {Name: "cents", Kind: transfer.KindInt}}
	inCents := transfer.Map(orders, out, func(_ context.Context, dst, src *transfer.Record) error {
		if src.Get("shop").Text() == "test" {
			return transfer.ErrSkip
		}
		amount, err := src.Get("amount").Int64()
		if err != nil {
			return transfer.Reject("amount", err)
		}
		dst.Set("cents", transfer.Int(amount*100))
		return nil
	})

	var sink transfertest.Sink
	stats, err := transfer.Copy(context.Background(), &sink, inCents, &transfer.Options{
		MaxRejects: 10,
		OnReject: func(bad *transfer.RowError) error {
			fmt.Println(bad)
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sink.Rows)
	fmt.Println(stats)
	// Output:
	// row 3, column amount: "a dozen" is not a 64-bit integer
	// [[north 1200]]
	// 3 read, 1 written, 1 skipped, 1 rejected
}
