package ddlgen_test

import (
	"fmt"
	"log"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
)

func ExampleFromMySQL() {
	orders := &ddlgen.MySQLTable{Name: "orders", Columns: []ddlgen.MySQLColumn{
		{Name: "id", Type: "bigint unsigned", Comment: "主键id"},
		{Name: "rate", Type: "decimal(65,30)"},
	}}
	table, notes, err := ddlgen.FromMySQL(orders, nil)
	if err != nil {
		log.Fatal(err)
	}

	table.Database = "stage"
	table.PartitionedBy = []hivesql.Column{{Name: "dt", Type: "string"}}
	sql, err := table.SQL()
	fmt.Println(sql, err)
	fmt.Println(notes)
	// Output:
	// CREATE EXTERNAL TABLE `stage`.`orders` (
	//   `id` DECIMAL(20,0) COMMENT '主键id',
	//   `rate` STRING
	// )
	// PARTITIONED BY (
	//   `dt` STRING
	// )
	// STORED AS PARQUET
	// TBLPROPERTIES (
	//   'external.table.purge' = 'false'
	// ) <nil>
	// [rate: it is kept as text, since Hive's decimals end at 38 digits]
}

func ExampleCompare() {
	have := &ddlgen.Table{Name: "t", Columns: []hivesql.Column{
		{Name: "id", Type: "int"},
		{Name: "at", Type: "bigint"},
	}}
	want := &ddlgen.Table{Name: "t", Columns: []hivesql.Column{
		{Name: "id", Type: "bigint"},
		{Name: "at", Type: "timestamp"},
	}}

	drift, err := ddlgen.Compare(want, have)
	fmt.Println(drift.Statements, err)
	fmt.Println(drift.Unresolved)
	// Output:
	// [ALTER TABLE `t` CHANGE COLUMN `id` `id` BIGINT] <nil>
	// [column at is bigint, and changing it to timestamp could lose or misread values]
}
