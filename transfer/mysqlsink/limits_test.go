//go:build integration

package mysqlsink_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

func TestAWideTableStaysWithinTheLimitOnPlaceholders(t *testing.T) {
	var names []string
	for i := range 70 {
		names = append(names, fmt.Sprint("c", i))
	}
	row := strings.Repeat("1,", 69) + "2;"

	bothWays(t, func(t *testing.T, bulk bool) {
		db := live.NewMySQL(t, "CREATE TABLE wide ("+strings.Join(names, " int, ")+" int)")
		sink := mysqlsink.Append(db.DB, "wide", &mysqlsink.Options{Bulk: bulk})

		live.Must(t, write(t, sink, strings.Join(names, ","), strings.Repeat(row, 1000)))
		live.Want(t, db.Rows("SELECT COUNT(*), SUM(c69) FROM wide"), "1000,2000")
	})
}

func TestStatementsStayWithinTheServersPacket(t *testing.T) {
	largeRow := strings.Repeat("x", 100000) + ";"
	tooLargeRow := strings.Repeat("x", 5<<20)

	bothWays(t, func(t *testing.T, bulk bool) {
		db := live.NewMySQL(t, "CREATE TABLE big (v longtext)")
		small := withMaxPacket(t, db, 4<<20)
		sink := mysqlsink.Append(small.DB, "big", &mysqlsink.Options{Bulk: bulk})

		live.Must(t, write(t, sink, "v", strings.Repeat(largeRow, 100)))
		live.WantError(t, write(t, sink, "v", tooLargeRow), "row 1", "max_allowed_packet")
		live.Want(t, db.Rows("SELECT COUNT(*), MIN(LENGTH(v)) FROM big"), "100,100000")
	})
}

func TestTheSmallestPacketTakesAllRowsThatFit(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (v text)")
	small := withMaxPacket(t, db, 16384)
	text := strings.Repeat(strings.Repeat("x", 1000)+";", 200) + strings.Repeat("y", 20000)
	blamesPacket := func(message string) bool { return strings.Contains(message, "packet") }

	bothWays(t, func(t *testing.T, bulk bool) {
		sink := mysqlsink.Append(small.DB, "t", &mysqlsink.Options{Bulk: bulk})
		stats, rejected := writeWithRejects(t, sink, "v", text)
		if stats.Written != 200 || !slices.ContainsFunc(rejected, blamesPacket) {
			t.Error(stats, rejected)
		}
	})
}
