//go:build integration

package examples

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

func TestAFullDayOfLogsIsCountedInHive(t *testing.T) {
	const linesPerFile = 2000

	hive := live.NewHive(t, "SET hive.compute.query.using.stats=false")
	src := t.TempDir()
	root := t.TempDir()
	day := time.Date(2014, 12, 11, 0, 0, 0, 0, time.UTC)
	live.Must(t, sample.OrderLogs(src, day, linesPerFile))

	table := hive.Database + ".orders"
	live.Example(t, "json2hive", "--src", src, "--dst", root, "--day", "20141211", "--table", table).
		With("HIVE_URL="+hive.URL, "HDFS_ADDR="+live.Address(t, stack.HDFS)).
		Exits(0, "through HDFS: 2880000 read, 2880000 written")

	summary := hive.Rows("SELECT dt, count(*), min(`time`) FROM orders GROUP BY dt")
	live.Want(t, summary, "2014-12-11,2880000,2014-12-11 00:00:00")
}

func TestJSON2HiveFollowsAnExistingTableAndWaitsForTheMarker(t *testing.T) {
	hive := live.NewHive(t,
		"CREATE TABLE old (id int, memo string) PARTITIONED BY (dt string) "+
			"ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'",
		"ALTER TABLE old ADD PARTITION (dt = '20141210')",
	)

	// The day's files are empty but for one. The table old can take only its second line.
	const lines = `{"id":1,"note":"a|b"}` + "\n" +
		`{"id":2}` + "\n" +
		`{"id":"x","note":"c"}`
	src := t.TempDir()
	live.Must(t, sample.OrderLogs(src, time.Time{}, 0))
	live.Must(t, os.WriteFile(filepath.Join(src, "0830.log"), []byte(lines), 0o600))

	root := t.TempDir()
	run := func(args string) *live.Program {
		line := "--dst " + root + " --day 2014-12-11 --columns id,note " + args
		return live.Example(t, "json2hive", strings.Fields(line)...).With("HIVE_URL=" + hive.URL)
	}

	run("--table old").Exits(1, "no marker")
	run("--table old --src "+src+" --day 20141210").Exits(1, "dt=20141210", "double")
	run("--table old --src "+src).Exits(1, "0830.log:1, column note")
	run("--src "+src+" --reject-file "+root+"/20141211/rejects").Exits(2, "outside")

	// One job waits for the marker that a conversion leaves. A second conversion adds no rows.
	convert := func() {
		run("--table old --max-rejects 2 --src "+src).Exits(0, "3 read, 1 written, 0 skipped, 2 rejected")
	}
	waiting := run("--table later --wait")
	live.Must(t, waiting.Start())
	convert()
	waiting.Exits(0, "1 written")
	convert()

	holds(t, read(t, root+"/20141211.rejects.jsonl"), `a|b`, `"line":3,"column":"id"`)
	bothTables := append(hive.Rows("SELECT * FROM old"), hive.Rows("SELECT * FROM later")...)
	live.Want(t, bothTables, "2,,2014-12-11;2,,2014-12-11")

	// A table that the job creates takes all three lines.
	run("--table fresh --src " + src).Exits(0)
	live.Want(t, hive.Rows("SELECT id, note FROM fresh"), "1,a|b;2,;x,c")
}
