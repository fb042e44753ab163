package incluster_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/hbasesink/incluster"
	"github.com/hivebridge/hivebridge/transfer"
)

func latestCity(query, hbaseTable string) *incluster.Insert {
	return &incluster.Insert{
		Query:      query,
		HBaseTable: hbaseTable,
		Mapping:    &hbasemap.Mapping{Key: hbasemap.Key{Columns: []string{"id"}}, Cells: hbasemap.Family("cf", "city")},
		SkipIf:     "city = ''",
		OrderBy:    []ddlgen.Order{{Column: "seen"}},
	}
}

func ExampleInsert_Statements() {
	insert := &incluster.Insert{
		Query:      "SELECT id, city FROM devices",
		HBaseTable: "devices",
		Mapping:    &hbasemap.Mapping{Key: hbasemap.Key{Columns: []string{"id"}}, Cells: hbasemap.Family("cf", "city")},
	}
	statements, err := insert.Statements()
	if err != nil {
		log.Fatal(err)
	}
	_, selectList, _ := strings.Cut(statements[1], " SELECT\n")
	fmt.Println(selectList)
	// Output:
	//   `id`,
	//   `city`
	// FROM (SELECT id, city FROM devices) source WHERE NOT coalesce(false, false)
}

func TestWhatOnlyGoCanDoIsRefused(t *testing.T) {
	anyKey := func(transfer.Row) ([]byte, error) { return nil, nil }
	for want, change := range map[string]func(*hbasemap.Mapping){
		"Go function":             func(m *hbasemap.Mapping) { m.Key.Func = anyKey },
		"writes nothing for NULL": func(m *hbasemap.Mapping) { m.Cells[0].Null = hbasemap.DeleteNull() },
	} {
		insert := latestCity("SELECT 1", "t")
		change(insert.Mapping)
		if _, err := insert.Statements(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
