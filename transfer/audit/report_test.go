package audit

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/transfer"
)

func TestTheReportShowsTheFirstFewOfEachKindAndCountsAll(t *testing.T) {
	report := compare(t, numbered(30, "a"), numbered(12, "b"), byID, &Options{Show: 2})
	wantText(t, report.String(), `changed id=0: name "a" != "b"
changed id=1: name "a" != "b"
missing id=12
missing id=13
and 26 more
column name: changed in 12 rows
different: 30 rows on the left and 12 on the right; 0 same, 18 missing, 0 extra, 0 doubled, 12 changed`)
}

func TestAChangeShowsWhereTheValuesPartOnOneLine(t *testing.T) {
	long := strings.Repeat("é", 500)
	near := strings.Repeat("é", 10)
	tests := []struct {
		left, right transfer.Value
		want        string
	}{
		{transfer.Null(), transfer.String("NULL"), `c NULL != "NULL"`},
		{transfer.String("a\n"), transfer.String("a\u00a0"), `c "a\n" != "a\u00a0"`},
		{transfer.Bytes([]byte{0xff}), transfer.Decimal("1.50"), `c "\xff" != 1.50`},
		{transfer.String(long + "a"), transfer.String(long + "b"), `c ..."` + near + `a" != ..."` + near + `b"`},
	}
	for _, test := range tests {
		wantText(t, Change{Column: "c", Left: test.left, Right: test.right}.String(), test.want)
	}
}

func TestEveryValueCanBeWrittenAsJSON(t *testing.T) {
	got, err := json.Marshal([]Change{
		{"a", transfer.String("\xff"), transfer.Bytes([]byte("x"))},
		{"b", transfer.Decimal("1.50"), transfer.Null()},
		{"c", transfer.Float(math.NaN()), transfer.Date("2014-12-11")},
	})
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, string(got), `[{"column":"a","left":{"base64":"/w=="},"right":{"base64":"eA=="}},`+
		`{"column":"b","left":1.50,"right":null},{"column":"c","left":"NaN","right":"2014-12-11"}]`)
}

func TestTheSummaryTellsOfRowsThatWereNotCompared(t *testing.T) {
	report := Report{Left: Side{Rows: 1}, Right: Side{Rows: 1, Skipped: 2}, Same: 1}
	wantText(t, report.Summary(), "equal: 1 row on each side; 0 skipped on the left and 2 on the right")

	report = Report{Left: Side{Rows: 1}, Right: Side{Rows: 1}, Same: 1, Excused: 3}
	wantText(t, report.Summary(), "equal: 1 row on each side; not compared: 3 rows that the job rejected")
}
