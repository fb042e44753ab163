//go:build integration

package hs2_test

import (
	"testing"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// wantNested checks the type and the value of the last column of a query's only row.
func wantNested(t *testing.T, hive *live.Hive, query, typ, json string) {
	t.Helper()
	result, err := hive.Query(t.Context(), query)
	live.Must(t, err)
	last := len(result.Schema()) - 1
	gotType := result.Schema()[last].HiveType

	rows, err := transfertest.Collect(t.Context(), result)
	if err != nil || len(rows) != 1 || gotType != typ || rows[0][last] != transfer.String(json) {
		t.Errorf("%s: got %v as %s, %v; want %s as %s", query, rows, gotType, err, json, typ)
	}
}

func TestNestedValuesAreJSONWithTheirType(t *testing.T) {
	hive := live.NewHive(t)
	for _, c := range []struct{ expression, typ, json string }{
		{"map(1, 1.5, 2, cast('NaN' AS double))", "map<int,double>", `{"1":1.5,"2":"NaN"}`},
		{"map(true, cast(0.1 AS float))", "map<boolean,float>", `{"true":0.1}`},
		{"array(1.25BD, 10.5BD)", "array<decimal(4,2)>", `[1.25,10.50]`},
		{
			"map(cast('2014-12-11 08:30:05' AS timestamp), cast('2014-12-11' AS date))",
			"map<timestamp,date>", `{"2014-12-11 08:30:05":"2014-12-11"}`,
		},
		{"named_struct('É b', array(1))", "struct<`é b`:array<int>>", `{"é b":[1]}`},
	} {
		wantNested(t, hive, "SELECT 'a', "+c.expression, c.typ, c.json)
	}
}

func TestStringsInNestedValuesAreExactOrRefused(t *testing.T) {
	hive := live.NewHive(t)
	const awkward = `array('a","b', '\\\n\001')`
	const json = `["a\",\"b","\\\n\u0001"]`
	if onSpark() {
		_, err := hive.QueryAll(t.Context(), "SELECT "+awkward+" AS v")
		live.WantError(t, err, "column v", "select to_json()")
		live.Want(t, hive.Rows("SELECT to_json("+awkward+")"), json)
		return
	}

	wantNested(t, hive, "SELECT "+awkward, "array<string>", json)
	wantNested(t, hive, "SELECT map(1, 'x')", "map<int,string>", `{"1":"x"}`)
	wantNested(t, hive, "SELECT array(INTERVAL '1' DAY)", "array<string>", `["1 00:00:00.000000000"]`)
}

func TestBinaryInANestedValueIsAnErrorThatSaysWhatToSelect(t *testing.T) {
	hive := live.NewHive(t)
	advice := "base64()"
	instead := "SELECT base64(b) FROM (SELECT 1) t LATERAL VIEW explode(array(unhex('FF00'))) e AS b"
	if onSpark() {
		advice = "to_json()"
		instead = "SELECT get_json_object(to_json(array(unhex('FF00'))), '$[0]')"
	}

	// The second arrives as [1], which would pass for JSON.
	for _, hex := range []string{"FF00", "31"} {
		_, err := hive.QueryAll(t.Context(), "SELECT array(1), array(unhex('"+hex+"')) AS v")
		live.WantError(t, err, "column v", "array<binary>", advice)
	}
	live.Want(t, hive.Rows(instead), "/wA=")
	hive.Do("SELECT array(unhex('FF00'))") // a result that nobody reads harms nobody
}

func TestNestedTypesAreFoundWhateverThePlan(t *testing.T) {
	hive := live.NewHive(t,
		"CREATE TABLE t (id int, m map<int,int>) STORED AS ORC",
		"INSERT INTO t SELECT 1, map(1, 2)",
	)
	for _, query := range []string{
		"SELECT * FROM t",
		"-- a comment\nWITH q AS (SELECT m FROM t) SELECT * FROM q -- another",
		"SELECT count(*), map(1, 2) FROM t",
		"SELECT id, m FROM t ORDER BY id",
	} {
		wantNested(t, hive, query, "map<int,int>", `{"1":2}`)
	}
	wantNested(t, hive, "SELECT id, collect_list(id) FROM t GROUP BY id", "array<int>", "[1]")
	live.Want(t, hive.Rows("SELECT m FROM t LIMIT 0"), "")

	if !onSpark() {
		live.Want(t, hive.Rows("SET hive.fetch.task.conversion"), "hive.fetch.task.conversion=more")
	}
}

func TestNestedTypesAreFoundForACachedResult(t *testing.T) {
	if live.Server(stack.Hive) != stack.Hive4 {
		t.Skip("it needs a transactional table, and the right to change any setting")
	}
	hive := live.NewHive(t,
		"CREATE TABLE t (id int) STORED AS ORC TBLPROPERTIES ('transactional' = 'true')",
		"INSERT INTO t VALUES (1)",
		"SET hive.query.results.cache.directory=${hiveconf:hive.exec.scratchdir}/cached-results",
		"SET hive.query.results.cache.enabled=true",
	)
	for range 2 {
		wantNested(t, hive, "SELECT id, collect_list(id) FROM t GROUP BY id", "array<int>", "[1]")
	}
}

// This is Hive's doing, before anything is sent. The docs warn of it.
func TestHiveLosesSomeNestedValuesInTheResultOfAJob(t *testing.T) {
	if onSpark() {
		t.Skip("Spark writes no file of the result")
	}
	hive := live.NewHive(t, "CREATE TABLE t STORED AS ORC AS SELECT 1 AS id, array('') AS a, array(int(NULL)) AS b")
	live.Want(t, hive.Rows("SELECT * FROM t"), `1,[""],[null]`)
	live.Want(t, hive.Rows("SELECT * FROM t ORDER BY id"), `1,[],NULL`)
}

// The docs give this setting as the remedy.
func TestAJobKeepsTheNullsOfParquetArraysWithoutTheVectorisedReader(t *testing.T) {
	if onSpark() {
		t.Skip("Spark has a Parquet reader of its own")
	}
	hive := live.NewHive(t,
		"SET hive.vectorized.execution.enabled=false",
		"CREATE TABLE t (id int, a array<string>) STORED AS PARQUET",
		"INSERT INTO t SELECT id, if(id = 1, array('x', NULL), NULL) FROM (SELECT explode(array(1, 2)) AS id) ids",
	)
	live.Want(t, hive.Rows("SELECT * FROM t ORDER BY id"), `1,["x",null];2,NULL`)
}

func TestAScriptGivesNestedValuesAsJSON(t *testing.T) {
	hive := live.NewHive(t)
	script, err := hivesql.NewScript("job.hql", "SET hivevar:n=7; SELECT map(${n}, 1)", nil)
	live.Must(t, err)

	result, err := hive.QueryScript(t.Context(), script)
	live.Must(t, err)
	rows, err := transfertest.Collect(t.Context(), result)
	live.Must(t, err)
	live.Want(t, rows, `{"7":1}`)

	live.Must(t, hive.RunScript(t.Context(), script, func(_ hivesql.Statement, result *hs2.Rows) (err error) {
		rows, err = transfertest.Collect(t.Context(), result)
		return err
	}))
	live.Want(t, rows, `{"7":1}`)
}

func TestAMapWithANullKeyIsABadRow(t *testing.T) {
	if onSpark() {
		t.Skip("Spark has no such maps")
	}
	hive := live.NewHive(t)
	result, err := hive.Query(t.Context(), "SELECT map(k, 0) AS m FROM (SELECT explode(array(1, NULL, 3)) AS k) t")
	live.Must(t, err)

	var rejected error
	sink := new(transfertest.Sink)
	stats, err := transfer.Copy(t.Context(), sink, result, &transfer.Options{
		MaxRejects: 1,
		OnReject: func(bad *transfer.RowError) error {
			rejected = bad
			return nil
		},
	})
	if err != nil || stats.String() != "3 read, 2 written, 0 skipped, 1 rejected" {
		t.Error(stats, err)
	}
	live.WantError(t, rejected, "row 2, column m", "a key that is NULL")
}

func TestNestedAsTextGivesWhatTheServerSent(t *testing.T) {
	session, err := hs2.Open(t.Context(), live.Address(t, stack.Hive), &hs2.Options{NestedAsText: true})
	live.Must(t, err)
	defer session.Close()

	result, err := session.Query(t.Context(), "SELECT map(1, 'x'), array(unhex('31'))")
	live.Must(t, err)
	if typ := result.Schema()[0].HiveType; typ != "" {
		t.Errorf("text that is not JSON has the type %s", typ)
	}
	rows, err := transfertest.Collect(t.Context(), result)
	live.Must(t, err)
	live.Want(t, rows, `{1:"x"},[1]`)
}
