//go:build integration

package cookbook

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/jsonlog"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

// route reads a day's log once. Orders and refunds go to MySQL in one transaction, and every event goes to Hive.
func route(ctx context.Context, lines, day string) ([]transfer.Stats, error) {
	columns, err := jsonlog.ParseColumns("id, type, amount, dt")
	if err != nil {
		return nil, err
	}
	events, err := jsonlog.NewSource(strings.NewReader(lines), columns, nil)
	if err != nil {
		return nil, err
	}

	thatDay := mysqlsink.Where("dt = ?", day)
	payment := events.Schema().Without("type")
	partition := &hiveload.Options{Partition: hivesql.Partition{"dt": day}}
	return transfer.CopyAll(ctx, events, nil,
		transfer.Branch{Sink: mysqlsink.Replace(db, "orders", thatDay, nil), Columns: payment, Map: only("order")},
		transfer.Branch{Sink: mysqlsink.Replace(db, "refunds", thatDay, nil), Columns: payment, Map: only("refund")},
		transfer.Branch{Sink: hiveload.NewSink(hive, "events", partition), Columns: events.Schema().Without("dt")},
	)
}

// One read of JSON logs goes to two MySQL tables and a Hive partition, each with its own counts.
func Example_route() {
	const lines = `{"id": 1, "type": "order", "amount": 12.5, "dt": "2024-01-02"}
{"id": 2, "type": "order", "amount": 3, "dt": "2024-01-02"}
{"id": 1, "type": "refund", "amount": 2.5, "dt": "2024-01-02"}
{"id": 3, "type": "view", "dt": "2024-01-02"}`

	stats, err := route(context.Background(), lines, "2024-01-02")
	if err != nil {
		log.Fatal(err)
	}
	for _, branch := range stats {
		fmt.Println(branch)
	}
	// Output:
	// 4 read, 2 written, 2 skipped, 0 rejected
	// 4 read, 1 written, 3 skipped, 0 rejected
	// 4 read, 4 written, 0 skipped, 0 rejected
}

func TestAFailureInAnyBranchLeavesAllThreeTargets(t *testing.T) {
	const day = "2024-02-03"
	event := func(id int, eventType, amount string) string {
		return fmt.Sprintf(`{"id": %d, "type": %q, "amount": %s, "dt": %q}`+"\n", id, eventType, amount, day)
	}
	_, err := route(t.Context(), event(7, "order", "1")+event(7, "refund", "1"), day)
	live.Must(t, err)

	good := event(8, "order", "2") + event(8, "refund", "2")
	for cause, bad := range map[string]string{
		"orders":         event(8, "order", "2"),    // MySQL refuses the key, in the first table
		"refunds":        event(8, "refund", "2"),   // or in the second, when the first is written
		"branch 3":       event(9, "view", "0.001"), // it fits no table, and only Hive's gets it
		"not valid JSON": "{",                       // the source fails
	} {
		_, err := route(t.Context(), good+bad, day)
		live.WantError(t, err, cause)

		var ids string
		const payments = "(SELECT * FROM orders UNION ALL SELECT * FROM refunds) payments"
		const inMySQL = "SELECT GROUP_CONCAT(id) FROM " + payments + " WHERE dt = ?"
		live.Must(t, db.QueryRowContext(t.Context(), inMySQL, day).Scan(&ids))
		inHive, err := hive.QueryAll(t.Context(), "SELECT id FROM events WHERE dt = '"+day+"'")
		if got := ids + " " + live.Text(inHive); got != "7,7 7;7" || err != nil {
			t.Errorf("after a failure in %s, the targets hold %s (%v)", cause, got, err)
		}
	}
}
