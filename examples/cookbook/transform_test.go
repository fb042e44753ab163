package cookbook

import (
	"context"
	"fmt"
	"testing"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// only keeps the events of one type.
func only(eventType string) transfer.MapFunc {
	return func(_ context.Context, _, event *transfer.Record) error {
		if event.Text("type") != eventType {
			return transfer.ErrSkip
		}
		return nil
	}
}

func TestOnlyKeepsOneTypeOfEvent(t *testing.T) {
	events := transfertest.NewSource(transfer.Strings("id", "type"),
		transfertest.Row("1", "order"),
		transfertest.Row("2", "view"),
	)
	rows, err := transfertest.Collect(t.Context(), transfer.Map(events, transfer.Strings("id"), only("order")))
	if got := fmt.Sprint(rows, err); got != "[[1]] <nil>" {
		t.Error(got)
	}
}
