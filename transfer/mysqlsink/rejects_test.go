//go:build integration

package mysqlsink_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

// numbered makes the text of that many rows.
func numbered(rows int, row func(i int) string) string {
	var text strings.Builder
	for i := range rows {
		text.WriteString(row(i+1) + ";")
	}
	return text.String()
}

// writeWithRejects returns the message of each rejected row.
func writeWithRejects(t *testing.T, sink transfer.Sink, columns, text string) (transfer.Stats, []string) {
	t.Helper()
	var rejected []string
	opts := &transfer.Options{MaxRejects: 1e6, OnReject: func(bad *transfer.RowError) error {
		rejected = append(rejected, bad.Error())
		return nil
	}}
	stats, err := transfer.Copy(t.Context(), sink, source(columns, text), opts)
	live.Must(t, err)
	return stats, rejected
}

func refusingTrigger(table, condition string) string {
	return "CREATE TRIGGER refuse BEFORE INSERT ON " + table + " FOR EACH ROW IF " + condition +
		" THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'not that one'; END IF"
}

func TestARowThatTheServerRefusesOutrightIsOneBadRow(t *testing.T) {
	bothWays(t, func(t *testing.T, bulk bool) {
		db := live.NewMySQL(t, "CREATE TABLE t (id int, place point)", refusingTrigger("t", "NEW.id = 1500"))
		text := numbered(3000, func(i int) string {
			if i == 2500 {
				return "2500,no geometry"
			}
			return fmt.Sprint(i, ",NULL")
		})

		sink := mysqlsink.Append(db.DB, "t", &mysqlsink.Options{Bulk: bulk})
		stats, rejected := writeWithRejects(t, sink, "id,place", text)
		if stats.Written != 2998 || len(rejected) != 2 {
			t.Fatal(stats, rejected)
		}
		live.WantError(t, fmt.Errorf("%s", rejected), "row 1500", "not that one", "row 2500", "geometry")
		live.Want(t, db.Rows("SELECT COUNT(*), COUNT(DISTINCT id) FROM t"), "2998,2998")
	})
}

// statementsSent counts what a pool of one connection has sent.
func statementsSent(db *live.MySQL) int64 {
	count, _ := db.Rows("SHOW SESSION STATUS LIKE 'Questions'")[0][1].Int64()
	return count
}

func TestDuplicateKeysCostFewStatementsAndFewIds(t *testing.T) {
	bothWays(t, func(t *testing.T, bulk bool) {
		db := live.NewMySQL(t, "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, name varchar(9) UNIQUE, n int)")
		db.SetMaxOpenConns(1)
		sink := mysqlsink.Append(db.DB, "t", &mysqlsink.Options{Bulk: bulk})

		start := statementsSent(db)
		writeWithRejects(t, sink, "name,n", numbered(10000, func(i int) string { return fmt.Sprint("old", i, ",0") }))
		clean := statementsSent(db) - start

		start = statementsSent(db)
		stats, rejected := writeWithRejects(t, sink, "name,n", numbered(10000, func(i int) string {
			switch i % 20 {
			case 0: // it is in the table
				return fmt.Sprint("OLD", i, ",", i)
			case 10: // it is in this run
				return fmt.Sprint("new", i-1, ",", i)
			}
			return fmt.Sprint("new", i, ",", i)
		}))
		dirty := statementsSent(db) - start

		t.Logf("%d statements for the clean load, and %d with duplicates", clean, dirty)
		if stats.Written != 9000 || len(rejected) != 1000 || dirty > 3*clean {
			t.Fatalf("%v; %d statements, against %d", stats, dirty, clean)
		}
		live.WantError(t, fmt.Errorf("%s", rejected[:2]), "row 10: ", "'new9'", "row 20: ", "'OLD20'")
		live.Want(t, db.Rows("SELECT SUM(n > 0 AND n % 10 = 0), MAX(id) < 3 * COUNT(*) FROM t"), "0,1")
	})
}

func TestAKeyThatOnlyLooksLikeADuplicateIsWritten(t *testing.T) {
	// In Turkish, I and i are different letters.
	db := live.NewMySQL(t, "CREATE TABLE t (name varchar(9) COLLATE utf8mb4_turkish_ci UNIQUE)")
	stats, rejected := writeWithRejects(t, mysqlsink.Append(db.DB, "t", nil), "name", "x;a;a;i;I;é;e")
	if stats.Written != 5 || len(rejected) != 2 {
		t.Error(stats, rejected)
	}
	live.Want(t, db.Rows("SELECT name FROM t ORDER BY HEX(name)"), "I;a;i;x;é")
}

func TestARefusalIsOneBadRowWhateverItsSQLState(t *testing.T) {
	const table = "CREATE TABLE t (n int, d date)"
	signalling := func(state string) string {
		return strings.Replace(refusingTrigger("t", "NEW.n = 99"), "45000", state, 1)
	}
	for name, statements := range map[string][]string{
		"own state": {table, signalling("99001")},
		"not found": {table, signalling("02000")},
		"function": {
			table,
			"CREATE TRIGGER parse BEFORE INSERT ON t FOR EACH ROW " +
				"SET NEW.d = STR_TO_DATE(CONCAT('2020-1-', NEW.n), '%Y-%m-%d')",
		},
		"check option": {
			"CREATE TABLE base (n int)",
			"CREATE VIEW t AS SELECT * FROM base WHERE n < 99 WITH CHECK OPTION",
		},
	} {
		t.Run(name, func(t *testing.T) {
			db := live.NewMySQL(t, statements...)
			sink := mysqlsink.Append(db.DB, "t", &mysqlsink.Options{AllowNonTransactional: true})

			stats, rejected := writeWithRejects(t, sink, "n", "1;99;3")
			if stats.Written != 2 || len(rejected) != 1 {
				t.Error(stats, rejected)
			}
		})
	}
}
