//go:build bench && linux

package bench

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

var numberColumns = strings.Join(numberRows(0).schema.Names(), ", ")

// Hive and MySQL both take this.
var checksum = "SELECT count(*), sum(crc32(concat_ws(',', CAST(" + strings.ReplaceAll(numberColumns, ", ", " AS CHAR(20)), CAST(") + " AS CHAR(20))))) FROM t"

// intoMySQL gives each run an empty table, and takes its checksum afterwards.
func intoMySQL(db *live.MySQL, run func() result) func() result {
	return func() result {
		db.Do("DROP TABLE IF EXISTS t", "CREATE TABLE t ("+strings.ReplaceAll(numberColumns, ",", " bigint,")+" varchar(10))")
		r := run()
		r.output = live.Text(db.Rows(checksum))
		return r
	}
}

func copyNumbers(b *testing.B, db *live.MySQL, bulk bool) func() result {
	return intoMySQL(db, func() result {
		return result{cost: timed(func() {
			_, err := transfer.Copy(b.Context(), mysqlsink.Append(db.DB, "t", &mysqlsink.Options{Bulk: bulk}), numberRows(million), nil)
			live.Must(b, err)
		})}
	})
}

func bareLoop(b *testing.B, db *live.MySQL, rows, perStatement int) time.Duration {
	query := "INSERT INTO t VALUES " + strings.Repeat(",(?,?,?,?,?,?,?,?,?,?,?,?)", perStatement)[1:]
	return timed(func() {
		conn, err := db.Conn(b.Context())
		live.Must(b, err)
		defer conn.Close()
		if perStatement > 1 {
			_, err = conn.ExecContext(b.Context(), "BEGIN")
			live.Must(b, err)
		}
		statement, err := conn.PrepareContext(b.Context(), query)
		live.Must(b, err)
		defer statement.Close()
		var args []any
		for n := 1; n <= rows; n++ {
			for i := range 11 {
				args = append(args, number(n, i))
			}
			if args = append(args, "2015-01-01"); n%perStatement == 0 {
				_, err := statement.ExecContext(b.Context(), args...)
				live.Must(b, err)
				args = args[:0]
			}
		}
		_, err = conn.ExecContext(b.Context(), "COMMIT")
		live.Must(b, err)
	})
}

func BenchmarkPeersWriteToMySQLPrepared(b *testing.B) {
	const sample = 4000
	db := live.NewMySQL(b)
	race(b, 1,
		contender{"mysqlsink", copyNumbers(b, db, false)},
		contender{"500 rows a statement", intoMySQL(db, func() result { return result{cost: bareLoop(b, db, million, 500)} })},
		contender{"an INSERT a row, on a sample", intoMySQL(db, func() result { return result{cost: bareLoop(b, db, sample, 1) * (million / sample), sample: sample} })},
	)
}

func BenchmarkPeersWriteToMySQLBulk(b *testing.B) {
	db, file, client := live.NewMySQL(b), textFile(b, numberRows(million)), peer(b, "mysql")
	host, port, _ := net.SplitHostPort(hostPort.FindString(db.DSN))
	race(b, 1,
		contender{"mysqlsink", copyNumbers(b, db, true)},
		contender{"the mysql client", intoMySQL(db, func() result {
			return process(b, command(client, "--no-defaults", "-uroot", "-h"+host, "-P"+port, "--ssl-mode=DISABLED", "--local-infile", db.Database,
				"-e", "LOAD DATA LOCAL INFILE '"+file+"' INTO TABLE t"))
		})},
	)
}

// exporter also checks that MySQL ends with Hive's checksum.
func exporter(b *testing.B, hive *live.Hive, db *live.MySQL) func(bulk bool) func() result {
	want := live.Text(hive.Rows(checksum))
	return func(bulk bool) func() result {
		job := live.File(b, "job", fmt.Sprintf("hive_sql=SELECT %s FROM t\nmysql_table=t\nbulk=%t", numberColumns, bulk))
		run := intoMySQL(db, func() result {
			return process(b, live.Example(b, "hive2mysql", job).With("HIVE_URL="+hive.URL, "MYSQL_DSN="+db.DSN).Cmd)
		})
		return func() result {
			r := run()
			if r.output != want {
				b.Fatalf("MySQL's checksum is %s, and Hive's %s", r.output, want)
			}
			return r
		}
	}
}

func BenchmarkPeersHiveToMySQL(b *testing.B) {
	hive, db, java := inHive(b, numberRows(million)), live.NewMySQL(b), live.Java(b, "jdbc", "testdata/Jdbc.java")
	ours := exporter(b, hive, db)
	race(b, 2,
		contender{"hive2mysql --bulk", ours(true)},
		contender{"hive2mysql", ours(false)},
		contender{"Java", intoMySQL(db, func() result {
			return process(b, command(java, "export", hive.URL, "SELECT "+numberColumns+" FROM t", "jdbc:mysql://"+hostPort.FindString(db.DSN)+"/"+db.Database))
		})},
	)
}
