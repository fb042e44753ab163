//go:build integration

package mysqlsink_test

import (
	"fmt"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// source reads "1,a;2,NULL" as rows of the named columns.
func source(columns, text string) *transfertest.Source {
	var rows []transfer.Row
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }) {
		row := transfertest.Row(strings.Split(line, ",")...)
		for i, v := range row {
			if v.Text() == "NULL" {
				row[i] = transfer.Null()
			}
		}
		rows = append(rows, row)
	}
	return transfertest.NewSource(transfer.Strings(strings.Split(columns, ",")...), rows...)
}

// write copies such rows to a sink, with no reject limit.
func write(t *testing.T, sink transfer.Sink, columns, text string) error {
	_, err := transfer.Copy(t.Context(), sink, source(columns, text), nil)
	return err
}

// bothWays runs a test with prepared statements, and then with LOAD DATA.
func bothWays(t *testing.T, test func(t *testing.T, bulk bool)) {
	t.Run("prepared", func(t *testing.T) { test(t, false) })
	t.Run("bulk", func(t *testing.T) { test(t, true) })
}

// withMaxPacket opens a pool whose first connection has that max_allowed_packet.
// A connection keeps the limit that it started with, so the server needs it only for a moment.
func withMaxPacket(t *testing.T, db *live.MySQL, bytes int) *live.MySQL {
	t.Helper()
	usual := db.Rows("SELECT @@GLOBAL.max_allowed_packet")[0][0].Text()
	pool := db.With(nil)

	db.Do(fmt.Sprint("SET GLOBAL max_allowed_packet = ", bytes))
	err := pool.PingContext(t.Context())
	db.Do("SET GLOBAL max_allowed_packet = " + usual)
	live.Must(t, err)
	return pool
}
