//go:build integration

package examples

import (
	"regexp"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

func TestCreateTableDoesADatabaseAndFindsDrift(t *testing.T) {
	db := live.NewMySQL(t,
		read(t, "createtable/student.sql"),
		"CREATE TABLE `a-b` (a int)", // a name that Hive cannot take
		"CREATE TABLE shop (at datetime)",
		"CREATE TABLE tmp_x (a int)",
	)
	hive := live.NewHive(t)
	hive.Do("DROP DATABASE " + hive.Database) // the job must create it

	dryRun := live.Example(t, "createtable",
		"-mdb", db.Database, "-mt", "student", "-hdb", "stage_test", "-ht", "student", "-p", "Y", "--dry-run")
	ddl := dryRun.With("MYSQL_DSN=" + db.DSN).Exits(0)
	holds(t, ddl,
		"IF NOT EXISTS `stage_test`.`student`",
		"'年龄'",
		"`channel_id` STRING",
		"PARQUET",
		"'/user/hive/warehouse/stage_test.db/student'",
	)

	// run checks the exit code, and returns the report without the padding of its columns.
	warehouse := t.TempDir()
	padding := regexp.MustCompile(` +`)
	run := func(code int, args string) string {
		line := "-mdb " + db.Database + " -hdb " + hive.Database + " -p y --warehouse " + warehouse +
			" --exclude tmp_* " + args
		out := live.Example(t, "createtable", strings.Fields(line)...).
			With("MYSQL_DSN="+db.DSN, "HIVE_URL="+live.Address(t, stack.Hive)).
			Exits(code)
		return padding.ReplaceAllString(out, " ")
	}

	holds(t, run(1, ""), "a-b failed", "shop created", "student created")
	holds(t, run(1, "-mt missing"), "no table")
	holds(t, run(0, "-mt shop --mapping legacy --apply"), "shop drifted column at is timestamp")

	// A change in MySQL is reported, and is made in Hive only with --apply.
	db.Do("DROP TABLE `a-b`", "ALTER TABLE student MODIFY id bigint, ADD grade int")
	holds(t, run(0, ""), "shop unchanged", "student drifted", "ADD COLUMNS ( `grade` INT ) CASCADE")
	holds(t, run(0, "--apply"), "student altered")
	holds(t, run(0, ""), "student unchanged")

	columns := live.Text(hive.Rows("DESCRIBE " + hive.Database + ".student"))
	holds(t, columns, "id,bigint,主键id;name,string,name;age,int,年龄;grade,int")
}
