//go:build integration

package examples

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/transfer/hdfsdir"
)

func read(t *testing.T, file string) string {
	data, err := os.ReadFile(file)
	live.Must(t, err)
	return string(data)
}

func TestHivefPrintsRowsAndStopsAtAFailure(t *testing.T) {
	hive := "HIVE_URL=" + live.NewHive(t).URL
	same(t, live.Example(t, "hivef", strings.Fields(jobs["hivef"])...).With(hive).Exits(0), "campaign\tpv\tuv\nspring\t2\t1\n新年\t1\t1\n")
	script := "select NULL, '';\n\nselect * from missing;\nselect 2"
	same(t, live.Example(t, "hivef", "-", "--verbose").With(hive).Input(script).Exits(1, "line 3", "Completed executing"), "NULL\t\n")
}

func TestHive2MySQLRunsOldJobFiles(t *testing.T) {
	db := live.NewMySQL(t, read(t, "hive2mysql/table.sql"))
	servers := []string{"HIVE_URL=" + live.NewHive(t).URL, "MYSQL_DSN=" + db.DSN}
	for range 2 {
		live.Example(t, "hive2mysql", strings.Fields(jobs["hive2mysql"])...).With(servers...).Exits(0, "2 written")
	}
	const before = "spring,120,45,2015-01-01;新年,80,31,2015-01-01"
	live.Want(t, db.Rows("SELECT * FROM rpt_sale_daily"), before)

	job := func(query string, args ...string) *live.Program {
		text := "HIVE_SQL=set hive.exec.parallel=true; \\\r\n  " + query + ";\r\nMysql_table= " + db.Database + ".`rpt_sale_daily` \r\n" +
			"mysql_columns=campaign, `pv`\r\nmysql_delete=TRUNCATE TABLE rpt_sale_daily;\r\nowner=etl\r\n"
		return live.Example(t, "hive2mysql", append(args, live.File(t, "job.property", text))...).With(servers...)
	}
	const mixed = `select stack(3, concat('\u6570', 'it\\'s'), '1', 'b', '1.5', cast(null as string), '3')`
	job(mixed).Exits(1, "row 2, column pv", "--round", `"owner" is not used`)
	job("select 1, 2, 3").Exits(1, "returns 3 columns but mysql_columns names 2")
	job("select 1, 2 from missing").Exits(1, "missing")
	job("select 1, 2 from (select 1) t where false").Exits(1, "--allow-empty")
	live.Want(t, db.Rows("SELECT * FROM rpt_sale_daily"), before)

	rejects := filepath.Join(t.TempDir(), "rejects")
	holds(t, job(mixed, "--max-rejects", "1", "--reject-file", rejects, "--json", "--bulk").Exits(0), `"read":3,"written":2,"skipped":0,"rejected":1`)
	holds(t, read(t, rejects), `"line":2,"column":"pv"`, `"values":["b","1.5"]`)
	live.Want(t, db.Rows("SELECT campaign, pv FROM rpt_sale_daily"), "数it's,1;NULL,3")
}

func jdbc(db *live.MySQL) string {
	return "jdbc:mysql://" + strings.NewReplacer("root@tcp(", "", ")", "").Replace(db.DSN)
}

func TestTheSqoopCommandRunsOnFilesThatHiveWrote(t *testing.T) {
	const keys = "platform_dimension_id,data_dimension_id,kpi_dimension_id"
	user, root := live.Name(), "/"+live.Name()
	db := live.NewMySQL(t, "CREATE TABLE stats_view_depth (platform_dimension_id int, data_dimension_id int, kpi_dimension_id int, pv1 int, created date, "+
		"PRIMARY KEY ("+keys+"))", "INSERT INTO stats_view_depth VALUES (1, 1, 5, 0, NULL), (9, 9, 9, 9, NULL)", "CREATE USER "+user+"@localhost IDENTIFIED BY 'p'")
	db.Do("GRANT SELECT, INSERT, UPDATE ON " + db.Database + ".* TO " + user + "@localhost")
	defer db.Do("DROP USER " + user + "@localhost")
	address := live.Address(t, stack.HDFS)
	hdfs, err := hdfsdir.Open(t.Context(), address, &hdfsdir.Options{ConfDir: t.TempDir()})
	live.Must(t, err)
	defer hdfs.Close()
	defer func() { live.Must(t, hdfs.RemoveAll(t.Context(), root)) }()
	local := t.TempDir()
	hive := live.NewHive(t)
	for name, location := range map[string]string{"remote": "hdfs://" + address + root + "/stats_view_depth", "near": local} {
		hive.Do("CREATE EXTERNAL TABLE "+name+" (p int, d int, k int, pv1 int, created string) LOCATION "+hivesql.Quote(location),
			"INSERT INTO "+name+" VALUES (1, 1, 5, 7, '2015-12-13')", "INSERT INTO "+name+" VALUES (1, 1, 6, 8, '2015-12-13')")
	}
	export := func(dir ...string) *live.Program {
		args := append([]string{"--connect", jdbc(db), "--username", user, "--password", "p", "--table", "stats_view_depth", "--export-dir"}, dir...)
		return live.Example(t, "sqoopexport", append(args, "--input-fields-terminated-by", `\01`, "--update-mode", "allowinsert", "--update-key", keys)...)
	}
	export(root+"/stats_view_depth/*").With("HDFS_ADDR="+address).Exits(0, "from HDFS: 2 read, 2 written")
	const want = "1,1,5,7,2015-12-13;1,1,6,8,2015-12-13;9,9,9,9,NULL"
	live.Want(t, db.Rows("SELECT * FROM stats_view_depth"), want)
	expanded, _ := filepath.Glob(local + "/*")
	export(expanded...).Exits(0, "from the local disk: 2 read")
	export("file://"+local).With("HDFS_ADDR="+address).Exits(0, "from the local disk: 2 read")
	export(local+"/*").With("HDFS_ADDR="+address).Exits(1, "nothing on HDFS matches")
	export(filepath.Dir(live.File(t, "_SUCCESS", ""))+"/*").Exits(1, "no data file")
	hive.Do("INSERT INTO near VALUES (2, 2, 5, NULL, '2015-12-14')")
	export(local).Exits(1, "column pv1", "--input-null-non-string")
	live.Want(t, db.Rows("SELECT * FROM stats_view_depth"), want)
}

func TestSqoopExportFollowsSqoopsDefaultsAndOptions(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (id int PRIMARY KEY, s varchar(9), n int, b varbinary(9), at time)")
	options := live.File(t, "options", "export\r\n\r\n# the server\r\n--connect\r\n\""+jdbc(db)+"?useUnicode=true&\\\r\n  characterEncoding=utf8\"\r\n--username\r\nroot\r\n")
	export := func(text, args string) *live.Program {
		return live.Example(t, "sqoopexport", append([]string{"--options-file", options, "--table", "t", "--export-dir", live.File(t, "part", text)}, strings.Fields(args)...)...)
	}
	export("1,null,,00 ff,\n2,,null,QUI=,1:02:03\n", "-D mapreduce.job.queuename=etl -m 4 --batch --direct").Exits(0, "no effect here: -D, -m, --batch")
	export("\\N\t3;a\\\tb\t4;\n", `--columns s,id --fields-terminated-by \0x09 --input-lines-terminated-by ; --input-escaped-by \\ --input-null-string \\N`).Exits(0)
	export("5\tx\t1\t\t\n", "").Exits(1, `"5\tx\t1\t\t"`, "the delimiter seems to be wrong")
	export("6,x,1,,\n1,x,1,,\n", "").Exits(1, "part:2", "Duplicate")
	export("1,7\n8,8\n", "--columns id,n --update-key id --direct").Exits(0, "prepared statements", "part:2 matches no row", "1 written, 1 skipped")
	export("5\tx\n", "--max-rejects 9").Exits(1, "no row was written")
	export("1,7\n", "--columns id,n --update-key n --update-mode allowinsert").Exits(1, "not a unique index")
	holds(t, export("9,x,1,,\n", "--dry-run").Exits(0), "would append to t")
	live.Want(t, db.Rows("SELECT * FROM t"), "1,NULL,7,\x00\xff,NULL;2,,NULL,AB,01:02:03;3,NULL,NULL,NULL,NULL;4,a\tb,NULL,NULL,NULL")
	db.Do(read(t, "hive2mysql/table.sql"))
	live.Example(t, "sqoopexport", "--options-file", options, "--table", "rpt_sale_daily", "--export-dir", "sqoopexport/sample",
		"--input-fields-terminated-by", `\t`, "--input-null-non-string", `\\N`).Exits(0, "2 written")
}
