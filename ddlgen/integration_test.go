//go:build integration

package ddlgen_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

func TestHiveAcceptsEveryClause(t *testing.T) {
	hive := live.NewHive(t, "CREATE TABLE original (a int)")
	some := columns("a int; date string; c map<string,array<struct<order:decimal(5,2)>>>")
	refusedBySpark := []string{"temporary", "sorted", "skew", "skews", "handler", "like"}

	for name, table := range map[string]ddlgen.Table{
		"external": {
			Columns:     some,
			IfNotExists: true,
			Location:    t.TempDir(),
			Properties:  map[string]string{"owner's": "a;b"},
			StoredAs:    ddlgen.Parquet,
		},
		"managed": {
			Kind:          ddlgen.Managed,
			Columns:       some,
			PartitionedBy: columns("dt string day"),
			StoredAs:      ddlgen.ORC,
		},
		"temporary": {Kind: ddlgen.Temporary, Columns: some},
		"avro":      {Columns: some, StoredAs: ddlgen.Avro},
		"buckets": {
			Columns: some,
			Buckets: &ddlgen.Buckets{Columns: []string{"a"}, Count: 4, SortedBy: []ddlgen.Order{{Column: "a"}}},
		},
		"sorted": {
			Columns: some,
			Buckets: &ddlgen.Buckets{
				Columns:  []string{"a"},
				Count:    4,
				SortedBy: []ddlgen.Order{{Column: "date", Descending: true}},
			},
		},
		"skew": {
			Columns: some,
			Skew:    &ddlgen.Skew{Columns: []string{"date"}, Values: [][]string{{"x"}, {"y"}}, AsDirectories: true},
		},
		"skews": {
			Columns: some,
			Skew:    &ddlgen.Skew{Columns: []string{"a", "date"}, Values: [][]string{{"1", "x"}, {"2", "y"}}},
		},
		"digit": {Columns: some, Text: &hivetext.Format{Delimiter: "9", Null: new("")}},
		"space": {
			Columns: some,
			Text:    &hivetext.Format{Delimiter: " ", Escape: `\`, NoLineBreaks: true},
		},
		"serde": {
			Columns:         columns("a string"),
			SerDe:           "org.apache.hadoop.hive.serde2.RegexSerDe",
			SerDeProperties: map[string]string{"input.regex": `(\d+)$`},
			StoredAs:        ddlgen.TextFile,
		},
		"handler": {
			Kind:    ddlgen.Managed,
			Columns: some,
			Handler: "org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler",
		},
		"like": {Like: hive.Database + ".original", Location: t.TempDir()},
		"selected": {
			Kind:     ddlgen.Managed,
			AsSelect: "SELECT a FROM original;",
			StoredAs: ddlgen.ORC,
		},
	} {
		t.Run(name, func(t *testing.T) {
			onSpark := live.Server(stack.Hive) == stack.Spark
			table.Name = name
			if onSpark && table.Kind == ddlgen.External {
				table.Location = t.TempDir()
			}

			err := table.Create(t.Context(), hive)
			if onSpark && slices.Contains(refusedBySpark, name) {
				if err == nil {
					t.Error("Spark now takes this clause: update docs/connecting.md")
				}
				return
			}
			live.Must(t, err)

			got, err := ddlgen.Describe(t.Context(), hive, name)
			live.Must(t, err)
			wrongText := table.Text != nil && !cmp.Equal(table.Text, got.Text)
			wrongKind := table.Kind != ddlgen.Temporary && got.Kind != table.Kind
			if wrongText || wrongKind {
				t.Errorf("it reads back as %+v, %+v", got, got.Text)
			}

			if table.Columns != nil && table.Handler == "" {
				drift, err := ddlgen.Compare(&table, got)
				if err != nil || drift.Statements != nil || drift.Unresolved != nil {
					t.Error(drift, err)
				}
			}
		})
	}
}

func TestCommentsReadBackFromDescribe(t *testing.T) {
	const awkward = `数量 "a" 'b'; \`
	db := live.NewMySQL(t, "CREATE TABLE student ("+
		"id int COMMENT '主键id', name varchar(100) COMMENT 'name', age int COMMENT '年龄', "+
		`n int COMMENT '数量 "a" ''b''; \\') COMMENT '学生 ${env:HOME}'`)
	src, err := ddlgen.ReadMySQL(t.Context(), db.DB, db.Database, "student")
	live.Must(t, err)
	table, _, err := ddlgen.FromMySQL(src, nil)
	live.Must(t, err)

	hive := live.NewHive(t)
	table.Location = t.TempDir()
	live.Must(t, table.Create(t.Context(), hive))

	got, err := ddlgen.Describe(t.Context(), hive, "student")
	live.Must(t, err)
	diff := cmp.Diff(columns("id int 主键id; name string name; age int 年龄"), got.Columns[:3])
	if diff != "" || got.Columns[3].Comment != awkward || got.Comment != "学生 ${env:HOME}" {
		t.Errorf("%s%+v", diff, got)
	}
}

func TestReadingMySQL(t *testing.T) {
	db := live.NewMySQL(t,
		"CREATE TABLE order_a (a int)",
		"CREATE TABLE order_old (a int)",
		"CREATE TABLE shop (a int)",
		"CREATE VIEW order_v AS SELECT 1")

	filter := &ddlgen.Filter{Include: []string{"ORDER_*"}, Exclude: []string{"*_old"}}
	names, err := ddlgen.ListMySQL(t.Context(), db.DB, db.Database, filter)
	if fmt.Sprint(names) != "[order_a]" {
		t.Error(names, err)
	}

	_, err = ddlgen.ReadMySQL(t.Context(), db.DB, db.Database, "order")
	live.WantError(t, err, "no table "+db.Database+".order")
	_, err = ddlgen.ListMySQL(t.Context(), db.DB, "nowhere", nil)
	live.WantError(t, err, "no database nowhere")
}

func TestDriftReachesOldPartitionsAndKeepsTheirValues(t *testing.T) {
	if live.Server(stack.Hive) == stack.Spark {
		t.Skip("Spark cannot change a column's type, and has no CASCADE")
	}
	hive := live.NewHive(t)
	for _, storage := range []ddlgen.Storage{ddlgen.Parquet, ddlgen.ORC, ddlgen.TextFile, ddlgen.Avro} {
		name := "t_" + strings.ToLower(string(storage))
		table := &ddlgen.Table{
			Name:          name,
			Columns:       columns("a int; b decimal(5,2); c tinyint"),
			PartitionedBy: columns("dt string"),
			StoredAs:      storage,
		}
		live.Must(t, table.Create(t.Context(), hive))
		hive.Do("INSERT INTO " + name + " PARTITION (dt = 'old') VALUES (-7, 123.45, -1)")

		// The first round has statements to run, and the second finds nothing left.
		table.Columns = columns(`a bigint; b decimal(20,2) "金额"; c int; d string`)
		table.Comment = "new"
		for round := range 2 {
			have, err := ddlgen.Describe(t.Context(), hive, name)
			live.Must(t, err)
			drift, err := ddlgen.Compare(table, have)
			upToDate := drift.Statements == nil
			if err != nil || drift.Unresolved != nil || upToDate != (round == 1) {
				t.Fatal(storage, round, drift, err)
			}
			hive.Do(drift.Statements...)
		}

		spec, _ := hivesql.Partition{"dt": "old"}.Spec()
		hive.Do("INSERT INTO " + name + " " + spec + " VALUES (5000000000, 123456789012.25, 300, 'x')")
		rows := hive.Rows("SELECT * FROM " + name + " ORDER BY a")
		live.Want(t, rows, "-7,123.45,-1,NULL,old;5000000000,123456789012.25,300,x,old")
	}
}

func TestDropDeletesDataOnlyWhereTheDefinitionSaysSo(t *testing.T) {
	hive := live.NewHive(t)
	for name, kind := range map[string]ddlgen.Kind{"outside": ddlgen.External, "owned": ddlgen.Managed} {
		table := ddlgen.Table{Name: name, Kind: kind, Columns: columns("a int"), Location: t.TempDir()}
		live.Must(t, table.Create(t.Context(), hive))
		hive.Do("INSERT INTO "+name+" VALUES (1)", "DROP TABLE "+name)

		files, _ := os.ReadDir(table.Location)
		keeps := kind == ddlgen.External || live.Server(stack.Hive) == stack.Spark
		if (len(files) > 0) != keeps {
			t.Errorf("%s left %v", name, files)
		}
	}
}
