package incluster_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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

// failingHive refuses the statements that start with a word, and notes the first word of each that is not a SET.
type failingHive struct {
	refuses string
	ran     []string
}

func (h *failingHive) QueryAll(_ context.Context, sql string) ([]transfer.Row, error) {
	word, _, _ := strings.Cut(sql, " ")
	if word == "SET" {
		return nil, nil
	}

	h.ran = append(h.ran, word)
	if word == h.refuses {
		return nil, errRefused
	}
	return []transfer.Row{{transfer.Int(1), transfer.Int(0)}}, nil
}

var errRefused = errors.New("refused")

func TestATableIsMadeOnlyForAGoodQueryAndIsAlwaysDropped(t *testing.T) {
	for refused, want := range map[string][]string{
		"SELECT": {"SELECT"},
		"CREATE": {"SELECT", "CREATE", "DROP"},
		"INSERT": {"SELECT", "CREATE", "INSERT", "DROP"},
	} {
		hive := &failingHive{refuses: refused}
		_, err := latestCity("SELECT 1", "t").Run(t.Context(), hive)
		if !errors.Is(err, errRefused) {
			t.Errorf("a refused %s gave %v", refused, err)
		}
		if diff := cmp.Diff(want, hive.ran); diff != "" {
			t.Errorf("after a refused %s:\n%s", refused, diff)
		}
	}
}
