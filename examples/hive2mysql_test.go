//go:build integration

package examples

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
)

func TestHive2MySQLRunsOldJobFiles(t *testing.T) {
	db := live.NewMySQL(t, read(t, "hive2mysql/table.sql"))
	servers := []string{"HIVE_URL=" + live.NewHive(t).URL, "MYSQL_DSN=" + db.DSN}

	// The second run replaces the rows of the first.
	for range 2 {
		live.Example(t, "hive2mysql", strings.Fields(jobs["hive2mysql"])...).
			With(servers...).
			Exits(0, "2 written")
	}
	const before = "spring,120,45,2015-01-01;新年,80,31,2015-01-01"
	live.Want(t, db.Rows("SELECT * FROM rpt_sale_daily"), before)

	// This job file is untidy: CRLF, a continued line, keys in any case, and a key of no use.
	job := func(query string, args ...string) *live.Program {
		text := "HIVE_SQL=set hive.exec.parallel=true; \\\r\n" +
			"  " + query + ";\r\n" +
			"Mysql_table= " + db.Database + ".`rpt_sale_daily` \r\n" +
			"mysql_columns=campaign, `pv`\r\n" +
			"mysql_delete=TRUNCATE TABLE rpt_sale_daily;\r\n" +
			"owner=etl\r\n"
		args = append(args, live.File(t, "job.property", text))
		return live.Example(t, "hive2mysql", args...).With(servers...)
	}

	// A job that fails leaves the table as it was.
	const oneBadRow = `select stack(3, concat('\u6570', 'it\\'s'), '1', 'b', '1.5', cast(null as string), '3')`
	job(oneBadRow).Exits(1, "row 2, column pv", "--round", `"owner" is not used`)
	job("select 1, 2, 3").Exits(1, "returns 3 columns but mysql_columns names 2")
	job("select 1, 2 from missing").Exits(1, "missing")
	job("select 1, 2 from (select 1) t where false").Exits(1, "--allow-empty")
	live.Want(t, db.Rows("SELECT * FROM rpt_sale_daily"), before)

	// With one reject allowed, the other rows are written.
	rejects := filepath.Join(t.TempDir(), "rejects")
	out := job(oneBadRow, "--max-rejects", "1", "--reject-file", rejects, "--json", "--bulk").Exits(0)
	holds(t, out, `"read":3,"written":2,"skipped":0,"rejected":1`)
	holds(t, read(t, rejects), `"line":2,"column":"pv"`, `"values":["b","1.5"]`)
	live.Want(t, db.Rows("SELECT campaign, pv FROM rpt_sale_daily"), "数it's,1;NULL,3")
}

func TestHive2MySQLFillsAVariableInTheQueryAndInTheDelete(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE daily (dt date, n int)", "INSERT INTO daily VALUES ('2024-01-01', 9)")
	job := live.File(t, "job.properties", "hive_sql=select '${day}' dt, ${hiveconf:mapreduce.map.n} n\n"+
		"mysql_table=daily\n"+
		"mysql_delete=delete from daily where dt='${day}'\n")
	run := func(args ...string) *live.Program {
		args = append(args, "-u", live.Address(t, "hive"), "-f", job, "-d", "day=2024-01-02")
		return live.Example(t, "hive2mysql", args...).With("MYSQL_DSN=" + db.DSN)
	}

	run("-hiveconf", "mapreduce.map.n=1").Exits(0, "1 written")
	run("-hiveconf", "mapreduce.map.n=2").Exits(0, "deleted 1 old rows")
	run().Exits(2, "hive_sql: line 1: nothing sets ${hiveconf:mapreduce.map.n}", "(--hiveconf)")
	live.Want(t, db.Rows("SELECT * FROM daily ORDER BY dt"), "2024-01-01,9;2024-01-02,2")
}
