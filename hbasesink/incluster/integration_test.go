//go:build integration

package incluster_test

import (
	"testing"

	"github.com/hivebridge/hivebridge/hbasesink"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/hbasesink/incluster"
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

// Hive's vectorised reader would give "first" in the place of the NULL.
func TestANullInAParquetArrayWritesNoCell(t *testing.T) {
	hive := live.NewHive(t)
	h := live.NewHBase(t)
	hive.Do(
		"CREATE TABLE trips (id string, cities array<string>) STORED AS PARQUET",
		"INSERT INTO trips SELECT 'a', array('first', 'second') UNION ALL SELECT 'b', array('first', NULL)",
		"SET hive.vectorized.execution.enabled=true",
	)
	insert := &incluster.Insert{
		Query:      "SELECT id, 'car' AS vehicle, cities[1] AS city FROM trips",
		HBaseTable: h.Table,
		Mapping: &hbasemap.Mapping{
			Key:   hbasemap.Key{Columns: []string{"id"}},
			Cells: hbasemap.Family("cf", "city", "vehicle"),
		},
	}
	creator := hbasesink.New(h.Address, h.Table, insert.Mapping, &hbasesink.Options{Create: true})
	live.Must(t, creator.Prepare(t.Context()))

	_, err := insert.Run(t.Context(), hive)
	live.Must(t, err)
	const want = `"a" cf:city="second" cf:vehicle="car"` + "\n" + `"b" cf:vehicle="car"` + "\n"
	if got := h.Dump(); got != want {
		t.Error(got)
	}
	live.Want(t, hive.Rows("SET hive.vectorized.execution.enabled"), "hive.vectorized.execution.enabled=true")
}
