package transfertest_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func ExampleSource_FailAfter() {
	src := transfertest.NewSource(transfer.Strings("shop"), transfertest.Row("north"), transfertest.Row("south"))
	sink := transfertest.Sink{Rows: []transfer.Row{transfertest.Row("yesterday")}}
	_, err := transfer.Copy(context.Background(), &sink, src.FailAfter(1, errors.New("connection lost")), nil)
	fmt.Println(err)
	fmt.Println(sink.Rows)
	// Output:
	// connection lost
	// [[yesterday]]
}
