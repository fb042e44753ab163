//go:build integration

package examples

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

func TestCreateTableDoesADatabaseAndFindsDrift(t *testing.T) {
	db := live.NewMySQL(t, read(t, "createtable/student.sql"), "CREATE TABLE `a-b` (a int)", "CREATE TABLE shop (at datetime)", "CREATE TABLE tmp_x (a int)")
	hive := live.NewHive(t)
	hive.Do("DROP DATABASE " + hive.Database)
	holds(t, live.Example(t, "createtable", "-mdb", db.Database, "-mt", "student", "-hdb", "stage_test", "-ht", "student", "-p", "Y", "--dry-run").
		With("MYSQL_DSN="+db.DSN).Exits(0), "IF NOT EXISTS `stage_test`.`student`", "'年龄'", "`channel_id` STRING", "PARQUET", "'/user/hive/warehouse/stage_test.db/student'")
	warehouse := t.TempDir()
	run := func(code int, args string) string {
		line := "-mdb " + db.Database + " -hdb " + hive.Database + " -p y --warehouse " + warehouse + " --exclude tmp_* " + args
		out := live.Example(t, "createtable", strings.Fields(line)...).With("MYSQL_DSN="+db.DSN, "HIVE_URL="+live.Address(t, stack.Hive)).Exits(code)
		return regexp.MustCompile(` +`).ReplaceAllString(out, " ")
	}
	holds(t, run(1, ""), "a-b failed", "shop created", "student created")
	holds(t, run(1, "-mt missing"), "no table")
	holds(t, run(0, "-mt shop --mapping legacy --apply"), "shop drifted column at is timestamp")
	db.Do("DROP TABLE `a-b`", "ALTER TABLE student MODIFY id bigint, ADD grade int")
	holds(t, run(0, ""), "shop unchanged", "student drifted", "ADD COLUMNS ( `grade` INT ) CASCADE")
	holds(t, run(0, "--apply"), "student altered")
	holds(t, run(0, ""), "student unchanged")
	holds(t, live.Text(hive.Rows("DESCRIBE "+hive.Database+".student")), "id,bigint,主键id;name,string,name;age,int,年龄;grade,int")
}

func TestAFullDayOfLogsIsCountedInHive(t *testing.T) {
	src, root, hive := t.TempDir(), t.TempDir(), live.NewHive(t, "SET hive.compute.query.using.stats=false")
	live.Must(t, sample.OrderLogs(src, time.Date(2014, 12, 11, 0, 0, 0, 0, time.UTC), 2000))
	live.Example(t, "json2hive", "--src", src, "--dst", root, "--day", "20141211", "--table", hive.Database+".orders").
		With("HIVE_URL="+hive.URL, "HDFS_ADDR="+live.Address(t, stack.HDFS)).Exits(0, "through HDFS: 2880000 read, 2880000 written")
	live.Want(t, hive.Rows("SELECT dt, count(*), min(`time`) FROM orders GROUP BY dt"), "2014-12-11,2880000,2014-12-11 00:00:00")
}

func TestJSON2HiveFollowsAnExistingTableAndWaitsForTheMarker(t *testing.T) {
	hive := live.NewHive(t, "CREATE TABLE old (id int, memo string) PARTITIONED BY (dt string) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'",
		"ALTER TABLE old ADD PARTITION (dt = '20141210')")
	src, root := t.TempDir(), t.TempDir()
	live.Must(t, sample.OrderLogs(src, time.Time{}, 0))
	live.Must(t, os.WriteFile(filepath.Join(src, "0830.log"), []byte(`{"id":1,"note":"a|b"}`+"\n"+`{"id":2}`+"\n"+`{"id":"x","note":"c"}`), 0o600))
	run := func(args string) *live.Program {
		return live.Example(t, "json2hive", strings.Fields("--dst "+root+" --day 2014-12-11 --columns id,note "+args)...).With("HIVE_URL=" + hive.URL)
	}
	run("--table old").Exits(1, "no marker")
	run("--table old --src "+src+" --day 20141210").Exits(1, "dt=20141210", "double")
	run("--table old --src "+src).Exits(1, "0830.log:1, column note")
	run("--src "+src+" --reject-file "+root+"/20141211/rejects").Exits(2, "outside")
	waiting := run("--table later --wait")
	live.Must(t, waiting.Start())
	for range 2 {
		run("--table old --max-rejects 2 --src "+src).Exits(0, "3 read, 1 written, 0 skipped, 2 rejected")
		if waiting.ProcessState == nil {
			waiting.Exits(0, "1 written")
		}
	}
	holds(t, read(t, root+"/20141211.rejects.jsonl"), `a|b`, `"line":3,"column":"id"`)
	live.Want(t, append(hive.Rows("SELECT * FROM old"), hive.Rows("SELECT * FROM later")...), "2,,2014-12-11;2,,2014-12-11")
	run("--table fresh --src " + src).Exits(0)
	live.Want(t, hive.Rows("SELECT id, note FROM fresh"), "1,a|b;2,;x,c")
}
