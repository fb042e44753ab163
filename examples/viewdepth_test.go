//go:build integration

package examples

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/examples/viewdepth/report"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// edgeEvents returns events on every edge of a band, on both sides of a midnight.
// A band is a range of view counts that the report adds up in one column, such as 5 to 9.
func edgeEvents(midnight time.Time) (events []transfer.Row) {
	const null = "NULL"

	// add appends count events, which alternate between two sessions.
	// A field that starts with null becomes NULL, even with the session's digit after it.
	add := func(count int, at time.Time, platform, eventType, url, user, session string) {
		for range count {
			key := fmt.Sprint(len(events))
			millis := fmt.Sprint(at.UnixMilli())
			sessionID := fmt.Sprint(session, len(events)%2)

			row := transfertest.Row(key, platform, eventType, millis, url, user, sessionID)
			for i, v := range row {
				if strings.HasPrefix(v.Text(), null) {
					row[i] = transfer.Null()
				}
			}
			events = append(events, row)
		}
	}

	justBefore := midnight.Add(-time.Millisecond)
	nextDay := midnight.AddDate(0, 0, 1)
	platforms := []string{"web", "安卓"}
	for i, views := range []int{1, 2, 3, 4, 5, 9, 10, 29, 30, 59, 60, 61} {
		user := fmt.Sprint("u", views)
		add(views, midnight, "web", "e_pv", "/", user, user)
		add(views, justBefore, platforms[i%2], "e_pv", "/", user, user)

		// These count only for sessions, or only for users.
		add(2*views, midnight, "安卓", "e_pv", "/", null, user)
		add(1, midnight, "安卓", "e_pv", "/", user, null)

		// These do not count at all.
		add(1, midnight, "web", "e_l", "/", user, user)
		add(1, midnight, "web", "e_pv", null, user, user)
		add(1, midnight, null, "e_pv", "/", user, user)
		add(1, nextDay, "web", "e_pv", "/", user, user)
	}
	return events
}

// countInGo is the report, worked out with none of its code.
// It returns sorted lines of platform, day, KPI and the count of each band.
func countInGo(events []transfer.Row, zone *time.Location, from, to string) []string {
	// The columns of an event.
	const (
		platformColumn = iota + 1
		typeColumn
		timeColumn
		urlColumn
		userColumn
		sessionColumn
	)
	// KPI 5 counts the views of each user, and KPI 6 those of each session.
	kpis := []struct {
		id     string
		column int
	}{
		{"5", userColumn},
		{"6", sessionColumn},
	}

	type visitor struct{ platform, day, kpi, id string }
	views := map[visitor]int{}
	for _, event := range events {
		millis, _ := event[timeColumn].Int64()
		day := time.UnixMilli(millis).In(zone).Format(time.DateOnly)
		platform := event[platformColumn]

		isPageView := event[typeColumn].Text() == "e_pv" && !event[urlColumn].IsNull()
		inRange := day >= from && day < to
		if !isPageView || !inRange || platform.IsNull() {
			continue
		}
		for _, kpi := range kpis {
			if id := event[kpi.column]; !id.IsNull() {
				views[visitor{platform: platform.Text(), day: day, kpi: kpi.id, id: id.Text()}]++
			}
		}
	}

	// Each band but the last has a greatest number of views.
	bandLimits := []int{1, 2, 3, 4, 9, 29, 59}
	bandsByRow := map[string][8]int{}
	for v, count := range views {
		band, _ := slices.BinarySearch(bandLimits, count)
		for _, platform := range []string{v.platform, "all"} {
			row := strings.Join([]string{platform, v.day, v.kpi}, ",")
			bands := bandsByRow[row]
			bands[band]++
			bandsByRow[row] = bands
		}
	}

	var lines []string
	for _, row := range slices.Sorted(maps.Keys(bandsByRow)) {
		line := row
		for _, count := range bandsByRow[row] {
			line += fmt.Sprintf(",%d", count)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestViewDepthEqualsAnIndependentCount(t *testing.T) {
	zones := []struct {
		name     string // for --time-zone, or empty for the default
		location *time.Location
	}{
		{"", time.UTC},
		{"Asia/Shanghai", time.FixedZone("", 8*3600)},
	}

	// The dimension tables have names and columns of their own, which the job must be told.
	const dimensionOptions = " --platform-table p --platform-id pid --platform-column name" +
		" --platform-fixed version=all --date-parts q=season"
	reportQuery := "SELECT name, calendar, kpi_dimension_id, " + strings.Join(report.Bands, ", ") +
		" FROM stats_view_depth" +
		" JOIN p ON pid = platform_dimension_id" +
		" JOIN dimension_date d ON d.id = data_dimension_id AND calendar = created AND q = 4"

	for _, zone := range zones {
		hive := live.NewHive(t)
		h := live.NewHBase(t)
		db := live.NewMySQL(t,
			"CREATE TABLE p (pid int PRIMARY KEY, name varchar(9), version varchar(9), UNIQUE (name, version))",
			"INSERT INTO p VALUES (41, 'web', 'all')",
			"CREATE TABLE dimension_date (id int AUTO_INCREMENT PRIMARY KEY, calendar date UNIQUE, q int NOT NULL)",
		)
		events := edgeEvents(time.Date(2015, 12, 14, 0, 0, 0, 0, zone.location))
		err := report.Default().CreateSample(t.Context(), hive.Session, db.DB, h.Address, h.Table, events)
		live.Must(t, err)

		// The second run covers the day of the first again.
		for _, days := range []string{"-sd 2015-12-14", "-sd 20151213 -ed 20151215"} {
			args := strings.Fields(days + dimensionOptions)
			if zone.name != "" {
				args = append(args, "--time-zone", zone.name)
			}
			live.Example(t, "viewdepth", args...).With("HIVE_URL="+hive.URL, "MYSQL_DSN="+db.DSN).Exits(0)
		}

		got := strings.Split(live.Text(db.Rows(reportQuery)), ";")
		slices.Sort(got)
		want := countInGo(events, zone.location, "2015-12-13", "2015-12-15")
		if diff := cmp.Diff(want, got); diff != "" || len(got) != 12 {
			t.Error(zone.name, len(got), diff)
		}
		live.Want(t, db.Rows("SELECT pid FROM p WHERE name = 'web'"), "41")
		live.Want(t, hive.Rows("SELECT count(pv1) FROM stats_view_depth"), "12")
	}
}

func TestViewDepthMakesItsSampleOnlyWhenAsked(t *testing.T) {
	h := live.NewHBase(t)
	hive := live.NewHive(t)
	db := live.NewMySQL(t)
	run := func(args ...string) *live.Program {
		return live.Example(t, "viewdepth", args...).
			With("HIVE_URL="+hive.URL, "MYSQL_DSN="+db.DSN, "HBASE_ZK="+h.Address)
	}

	run().Exits(1, "stats_view_depth")
	run("--sample", "--hbase-table", h.Table).Exits(0, "8 written")

	// The sample never goes into a table that exists, in Hive or in HBase.
	run("--sample", "--hbase-table", h.Table).Exits(1, "event_logs exists")
	run("--sample", "--hbase-table", h.Table, "--events", "e", "--hive-table", "h", "--mysql-table", "m").
		Exits(1, h.Table+" exists")

	// A table that cannot be looked at is not taken for absent.
	run("--sample", "--hbase-zk", closedPort(t), "--events", "e", "--hive-table", "h", "--mysql-table", "m").
		Exits(1, "checking that eventlog does not exist")

	// A rerun deletes the day's rows that it no longer finds, but not those of another day or KPI.
	db.Do("CREATE TABLE copy AS SELECT * FROM stats_view_depth LIMIT 1",
		"UPDATE copy SET platform_dimension_id = 99", "INSERT INTO stats_view_depth SELECT * FROM copy",
		"UPDATE copy SET kpi_dimension_id = 7", "INSERT INTO stats_view_depth SELECT * FROM copy",
		"UPDATE copy SET kpi_dimension_id = 5, data_dimension_id = 99",
		"INSERT INTO stats_view_depth SELECT * FROM copy")
	run().Exits(0, "8 written")
	const others = "SELECT data_dimension_id, kpi_dimension_id FROM stats_view_depth WHERE platform_dimension_id = 99"
	live.Want(t, db.Rows(others), "1,7;99,5")
	live.Want(t, db.Rows("SELECT COUNT(*) FROM stats_view_depth"), "10")
}
