package rejectfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/rejectfile"
)

func TestReadGivesTheRowsOfTheSourceAndOfOneBranch(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rejects.jsonl")
	file, err := rejectfile.Create(path)
	live.Must(t, err)
	for i, branch := range []string{"", "orders", "views"} {
		origin := transfer.Origin{File: "a \"b\".log", Line: int64(i + 1)}
		live.Must(t, file.Write(&transfer.RowError{Origin: origin, Branch: branch, Err: errors.New("bad")}))
	}
	live.Must(t, file.Finish(nil))

	text, err := os.ReadFile(path)
	live.Must(t, err)
	resaved := live.File(t, "resaved.jsonl", "\uFEFF"+strings.ReplaceAll(string(text), "\n", "\r\n\r\n"))

	want := []transfer.Origin{{File: "a \"b\".log", Line: 1}, {File: "a \"b\".log", Line: 3}}
	for _, path := range []string{path, resaved} {
		rows, err := rejectfile.Read(path, "views")
		live.Must(t, err)

		var got []transfer.Origin
		for _, bad := range rows {
			got = append(got, bad.Origin)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestReadGivesValuesAsText(t *testing.T) {
	for _, text := range []string{"", "三国\n", "\xff"} {
		path := filepath.Join(t.TempDir(), "rejects.jsonl")
		file, err := rejectfile.Create(path)
		live.Must(t, err)
		row := transfer.Row{transfer.Int(7), transfer.Null(), transfer.Bytes([]byte(text))}
		live.Must(t, file.Write(&transfer.RowError{Column: "id", Row: row, Err: errors.New("bad")}))
		live.Must(t, file.Finish(nil))

		rows, err := rejectfile.Read(path, "")
		live.Must(t, err)
		want := transfer.Row{transfer.String("7"), transfer.Null(), transfer.String(text)}
		if len(rows) != 1 || !slices.Equal(rows[0].Row, want) || rows[0].Error() != "row 0, column id: bad" {
			t.Errorf("%q gave %v", text, rows)
		}
	}
}

func TestReadRefusesAnotherFile(t *testing.T) {
	notBase64 := `{"line":1,"error":"bad","values":["?"],"base64":true}`
	for _, text := range []string{`{"line":1}`, `{"line":1,"error":"ba`, "id,name\n", notBase64} {
		_, err := rejectfile.Read(live.File(t, "other.log", text), "")
		if err == nil || !strings.Contains(err.Error(), "other.log: entry 1 is not a rejected row") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
