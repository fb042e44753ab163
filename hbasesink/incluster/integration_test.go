//go:build integration

package incluster_test

import (
	"testing"

	"github.com/hivebridge/hivebridge/hbasesink"
	"github.com/hivebridge/hivebridge/internal/dev/live"
)

func TestTheLastRowOfEachKeyIsWrittenAndNoTableIsLeft(t *testing.T) {
	hive := live.NewHive(t)
	h := live.NewHBase(t)
	const query = "SELECT stack(4, 'a', 'new', 2, 'a', 'old', 1, 'a', '', 3, 'b', 'only', 1) AS (id, city, seen)"
	insert := latestCity(query, h.Table)
	live.Must(t, hbasesink.New(h.Address, h.Table, insert.Mapping, &hbasesink.Options{Create: true}).Prepare(t.Context()))

	stats, err := insert.Run(t.Context(), hive)
	live.Must(t, err)
	if got := h.Dump(); got != "\"a\" cf:city=\"new\"\n\"b\" cf:city=\"only\"\n" || stats.Written != 3 || stats.Skipped != 1 {
		t.Error(got, stats)
	}
	live.Want(t, hive.Rows("SHOW TABLES"), "")
}
