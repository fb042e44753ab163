package hivesql_test

import (
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/hivesql"
)

func TestTypesHaveOneSpelling(t *testing.T) {
	for given, want := range map[hivesql.Type]string{
		"Integer":           "INT",
		" decimal ":         "DECIMAL(10,0)",
		"decimal( 38 , 2 )": "DECIMAL(38,2)",
		"varchar(300)":      "VARCHAR(300)",

		"map<string, array<struct<Date:int,`a b`:char(2)>>>": "MAP<STRING,ARRAY<STRUCT<`date`:INT,`a b`:CHAR(2)>>>",

		// These are refused.
		"":                  "",
		"text":              "",
		"int(11)":           "",
		"decimal(39,0)":     "",
		"decimal(2,3)":      "",
		"char(256)":         "",
		"varchar":           "",
		"map<int>":          "",
		"array<int":         "",
		"struct<int>":       "",
		"int) location '/'": "",

		hivesql.Type(strings.Repeat("array<", 1e6)): "",
	} {
		got, err := given.SQL()
		wantErr := want == ""
		if got != want || (err != nil) != wantErr {
			t.Errorf("%.80q gave %q, %v", given, got, err)
		}
	}
}

func FuzzType(f *testing.F) {
	f.Add("map<string,struct<a:decimal(5,2)>>")
	f.Fuzz(func(t *testing.T, text string) {
		once, err := hivesql.Type(text).SQL()
		if err != nil {
			return
		}
		if twice, err := hivesql.Type(once).SQL(); once != twice {
			t.Fatalf("%q gave %q, then %q, %v", text, once, twice, err)
		}
	})
}

func TestQuoteTable(t *testing.T) {
	for given, want := range map[string]string{
		"t":              "`t`",
		" db . `order` ": "`db`.`order`",

		// These are refused.
		"":                "",
		"a.b.c":           "",
		"t; drop table u": "",
		"`${x}`":          "",
	} {
		got, err := hivesql.QuoteTable(given)
		wantErr := want == ""
		if got != want || (err != nil) != wantErr {
			t.Errorf("%q gave %q, %v", given, got, err)
		}
	}
}
