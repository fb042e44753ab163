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
	creator := hbasesink.New(h.Address, h.Table, insert.Mapping, &hbasesink.Options{Create: true})
	live.Must(t, creator.Prepare(t.Context()))

	stats, err := insert.Run(t.Context(), hive)
	live.Must(t, err)
	const want = `"a" cf:city="new"` + "\n" + `"b" cf:city="only"` + "\n"
	if got := h.Dump(); got != want || stats.Written != 3 || stats.Skipped != 1 {
		t.Error(got, stats)
	}
	live.Want(t, hive.Rows("SHOW TABLES"), "")
}
