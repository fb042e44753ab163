//go:build integration

package examples

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/examples/viewdepth/report"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func TestHive2HBaseGivesOneTableBothWays(t *testing.T) {
	hive, streamed, inserted := live.NewHive(t), live.NewHBase(t), live.NewHBase(t)
	servers := []string{"HIVE_URL=" + hive.URL + "?mapreduce.job.reduces=3", "HBASE_ZK=" + streamed.Address}
	live.Example(t, "hivef", "hive2hbase/sample.hql", "-table", "events", "-rows", "3000").With(servers...).Exits(0)
	run := func(table, args string) *live.Program {
		return live.Example(t, "hive2hbase", strings.Fields("--table "+hive.Database+".events --buckets 5 --order-by urlTime --hbase-table "+table+" "+args)...).With(servers...)
	}
	run(streamed.Table, "--day 20190719").Exits(1, "no partition dt=20190719", "dt=20190718")
	holds(t, run(streamed.Table, "--day 20190718 --dry-run").Exits(0), "cf:phoneOS", "cf:time")
	run(streamed.Table, "--day 20190718 --create=false").Exits(1, "table not found")
	const counts = "3000 read, 2970 written, 30 skipped"
	run(streamed.Table, "--day 2019-07-18").Exits(0, counts)
	for _, buckets := range []string{"1", "50"} {
		run(streamed.Table, "--day 20190718 --buckets "+buckets).Exits(1, "not made with "+buckets+" buckets")
	}
	run(inserted.Table, "--day 20190718 --in-cluster").Exits(0, counts)
	dump := streamed.Dump()
	if diff := cmp.Diff(dump, inserted.Dump()); diff != "" || strings.Count(dump, "\n") != 693 {
		t.Errorf("%d rows:\n%.3000s", strings.Count(dump, "\n"), diff)
	}
	// Device 0 occurs at 0, 700, 1400, 2100 and 2800, whose times are 0, 700, 500, 300 and 100.
	_, first, _ := strings.Cut(dump, `|null|dev0"`)
	first, _, _ = strings.Cut(first, "\n")
	holds(t, first, `cf:time="1563408000700"`, `cf:user_name="user700"`, `cf:city="杭州"`)
	live.Want(t, hive.Rows("SHOW TABLES"), "events")
}

func TestHBaseTableShowsBothSides(t *testing.T) {
	out := live.Example(t, "hbasetable").With("HIVE_URL="+live.NewHive(t).URL, "HBASE_ZK="+live.Address(t, stack.HBase)).Exits(0)
	holds(t, out, `[["1" "from HBase"] ["2" "from Hive"]]`, `2/cf1:val="from Hive"`, `["o1" "1001" "from HBase"]`, `o2/order:order_id="1002"`)
}

// edgeEvents sit on every edge of a band, on both sides of a midnight.
func edgeEvents(midnight time.Time) (events []transfer.Row) {
	add := func(views int, at time.Time, fields ...string) {
		for range views {
			row := transfertest.Row(fmt.Sprint(len(events)), fields[0], fields[1], fmt.Sprint(at.UnixMilli()), fields[2], fields[3], fmt.Sprint(fields[4], len(events)%2))
			for i, v := range row {
				if strings.HasPrefix(v.Text(), "NULL") {
					row[i] = transfer.Null()
				}
			}
			events = append(events, row)
		}
	}
	for i, views := range []int{1, 2, 3, 4, 5, 9, 10, 29, 30, 59, 60, 61} {
		user := fmt.Sprint("u", views)
		add(views, midnight, "web", "e_pv", "/", user, user)
		add(views, midnight.Add(-time.Millisecond), []string{"web", "安卓"}[i%2], "e_pv", "/", user, user)
		add(2*views, midnight, "安卓", "e_pv", "/", "NULL", user)
		add(1, midnight, "安卓", "e_pv", "/", user, "NULL")
		add(1, midnight, "web", "e_l", "/", user, user)
		add(1, midnight, "web", "e_pv", "NULL", user, user)
		add(1, midnight, "NULL", "e_pv", "/", user, user)
		add(1, midnight.AddDate(0, 0, 1), "web", "e_pv", "/", user, user)
	}
	return events
}

// countInGo is the report, worked out with none of its code.
func countInGo(events []transfer.Row, zone *time.Location, from, to string) []string {
	views := map[[4]string]int{}
	for _, e := range events {
		ms, _ := e[3].Int64()
		day := time.UnixMilli(ms).In(zone).Format(time.DateOnly)
		for kpi, visitor := range map[string]transfer.Value{"5": e[5], "6": e[6]} {
			if e[2].Text() == "e_pv" && !e[1].IsNull() && !e[4].IsNull() && !visitor.IsNull() && day >= from && day < to {
				views[[4]string{e[1].Text(), day, kpi, visitor.Text()}]++
			}
		}
	}
	bands := map[string][8]int{}
	for key, n := range views {
		band, _ := slices.BinarySearch([]int{1, 2, 3, 4, 9, 29, 59}, n)
		for _, platform := range []string{key[0], "all"} {
			row := strings.Join([]string{platform, key[1], key[2]}, ",")
			counts := bands[row]
			counts[band]++
			bands[row] = counts
		}
	}
	var lines []string
	for _, row := range slices.Sorted(maps.Keys(bands)) {
		lines = append(lines, row+strings.NewReplacer("[", ",", " ", ",", "]", "").Replace(fmt.Sprint(bands[row])))
	}
	return lines
}

func TestViewDepthEqualsAnIndependentCount(t *testing.T) {
	for zoneName, zone := range map[string]*time.Location{"": time.UTC, "Asia/Shanghai": time.FixedZone("", 8*3600)} {
		hive, h := live.NewHive(t), live.NewHBase(t)
		db := live.NewMySQL(t, "CREATE TABLE p (pid int PRIMARY KEY, name varchar(9), version varchar(9), UNIQUE (name, version))", "INSERT INTO p VALUES (41, 'web', 'all')",
			"CREATE TABLE dimension_date (id int AUTO_INCREMENT PRIMARY KEY, calendar date UNIQUE, q int NOT NULL)")
		events := edgeEvents(time.Date(2015, 12, 14, 0, 0, 0, 0, zone))
		live.Must(t, report.Default().CreateSample(t.Context(), hive.Session, db.DB, h.Address, h.Table, events))
		for _, days := range []string{"-sd 2015-12-14", "-sd 20151213 -ed 20151215"} {
			args := strings.Fields(days + " --platform-table p --platform-id pid --platform-column name --platform-fixed version=all --date-parts q=season")
			if zoneName != "" {
				args = append(args, "--time-zone", zoneName)
			}
			live.Example(t, "viewdepth", args...).With("HIVE_URL="+hive.URL, "MYSQL_DSN="+db.DSN).Exits(0)
		}
		got := strings.Split(live.Text(db.Rows("SELECT name, calendar, kpi_dimension_id, "+strings.Join(report.Bands, ", ")+" FROM stats_view_depth "+
			"JOIN p ON pid = platform_dimension_id JOIN dimension_date d ON d.id = data_dimension_id AND calendar = created AND q = 4")), ";")
		if diff := cmp.Diff(countInGo(events, zone, "2015-12-13", "2015-12-15"), slices.Sorted(slices.Values(got))); diff != "" || len(got) != 12 {
			t.Error(zoneName, len(got), diff)
		}
		live.Want(t, db.Rows("SELECT pid FROM p WHERE name = 'web'"), "41")
		live.Want(t, hive.Rows("SELECT count(pv1) FROM stats_view_depth"), "12")
	}
}

func TestViewDepthMakesItsSampleOnlyWhenAsked(t *testing.T) {
	h := live.NewHBase(t)
	servers := []string{"HIVE_URL=" + live.NewHive(t).URL, "MYSQL_DSN=" + live.NewMySQL(t).DSN, "HBASE_ZK=" + h.Address}
	live.Example(t, "viewdepth").With(servers...).Exits(1, "stats_view_depth")
	live.Example(t, "viewdepth", "--sample", "--hbase-table", h.Table).With(servers...).Exits(0, "8 written")
	live.Example(t, "viewdepth", "--sample", "--hbase-table", h.Table).With(servers...).Exits(1, "event_logs exists")
	live.Example(t, "viewdepth", "--sample", "--hbase-table", h.Table, "--events", "e", "--mysql-table", "m").With(servers...).Exits(1, h.Table+" exists")
}

func TestNightlyToursAndCleansUpEvenAfterCtrlC(t *testing.T) {
	hive, db := live.NewHive(t), live.NewMySQL(t)
	servers := []string{"HIVE_URL=" + hive.URL, "MYSQL_DSN=" + db.DSN, "HBASE_ZK=" + live.Address(t, stack.HBase)}
	databases := func() string {
		return live.Text(append(hive.Rows("SHOW DATABASES LIKE 'hivebridge_*'"), db.Rows("SELECT SCHEMA_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME LIKE 'hivebridge_%'")...))
	}
	before := databases()
	holds(t, live.Example(t, "nightly").With(servers...).Exits(0), "28800 written", "主键id", "Baker's Quest", "000|1005|", "pv60_plus █")
	p := live.Example(t, "nightly").With(servers...)
	p.Stdout = nil
	out, err := p.StdoutPipe()
	live.Must(t, err)
	live.Must(t, p.Start())
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "2.") {
			live.Must(t, p.Process.Signal(os.Interrupt))
		}
	}
	p.Exits(1, "interrupt")
	same(t, databases(), before)
}
