package hivesql_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
)

func TestTypesHaveOneSpelling(t *testing.T) {
	for given, want := range map[hivesql.Type]string{
		"Integer": "INT", " decimal ": "DECIMAL(10,0)", "decimal( 38 , 2 )": "DECIMAL(38,2)", "varchar(300)": "VARCHAR(300)",
		"map<string, array<struct<Date:int,`a b`:char(2)>>>": "MAP<STRING,ARRAY<STRUCT<`date`:INT,`a b`:CHAR(2)>>>",

		"": "", "text": "", "int(11)": "", "decimal(39,0)": "", "decimal(2,3)": "", "char(256)": "", "varchar": "",
		"map<int>": "", "array<int": "", "struct<int>": "", "int) location '/'": "",
		hivesql.Type(strings.Repeat("array<", 1e6)): "",
	} {
		if got, err := given.SQL(); got != want || (err != nil) != (want == "") {
			t.Errorf("%.80q gave %q, %v", given, got, err)
		}
	}
}

func FuzzType(f *testing.F) {
	f.Add("map<string,struct<a:decimal(5,2)>>")
	f.Fuzz(func(t *testing.T, text string) {
		if once, err := hivesql.Type(text).SQL(); err == nil {
			if twice, err := hivesql.Type(once).SQL(); once != twice {
				t.Fatalf("%q gave %q, then %q, %v", text, once, twice, err)
			}
		}
	})
}

func TestQuoteTable(t *testing.T) {
	for given, want := range map[string]string{
		"t": "`t`", " db . `order` ": "`db`.`order`", "": "", "a.b.c": "", "t; drop table u": "", "`${x}`": "",
	} {
		if got, err := hivesql.QuoteTable(given); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v", given, got, err)
		}
	}
}

func checkPartitionRoundTrip(t *testing.T, value string) {
	want := hivesql.Partition{"a": value, "b": "1"}
	if got, err := hivesql.ParsePartition(want.String()); !maps.Equal(want, got) {
		t.Fatalf("%q gave %s, then %v, %v", value, want, got, err)
	}
}

func TestPartitionNamesReadBack(t *testing.T) {
	for _, value := range sample.Strings(2, 1000) {
		checkPartitionRoundTrip(t, value)
	}
}

func FuzzPartition(f *testing.F) {
	f.Add("08:30/%41")
	f.Fuzz(checkPartitionRoundTrip)
}

func TestSelectionChoosesPartitionsOrShowsTheirSpelling(t *testing.T) {
	all := []hivesql.Partition{{"dt": "20190717", "h": "1"}, {"dt": "20190718", "h": "1"}, {"dt": "20190718", "h": "2"}}
	choice := hivesql.Selection{Partition: hivesql.Partition{"DT": "20190718"}, Filter: func(p hivesql.Partition) bool { return p["h"] == "2" }}
	if got, err := choice.Choose(all); !slices.Equal(got, []int{2}) {
		t.Error(got, err)
	}
	choice.Partition = hivesql.Partition{"dt": "2019-07-18"}
	if _, err := choice.Choose(all); err == nil || !strings.Contains(err.Error(), "dt=20190718/h=2") {
		t.Error(err)
	}
}
