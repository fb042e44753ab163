package hivesql_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
)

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
	all := []hivesql.Partition{
		{"dt": "20190717", "h": "1"},
		{"dt": "20190718", "h": "1"},
		{"dt": "20190718", "h": "2"},
	}
	choice := hivesql.Selection{
		Partition: hivesql.Partition{"DT": "20190718"},
		Filter:    func(p hivesql.Partition) bool { return p["h"] == "2" },
	}
	if got, err := choice.Choose(all); !slices.Equal(got, []int{2}) {
		t.Error(got, err)
	}

	choice.Partition = hivesql.Partition{"dt": "2019-07-18"}
	if _, err := choice.Choose(all); err == nil || !strings.Contains(err.Error(), "dt=20190718/h=2") {
		t.Error(err)
	}
}
