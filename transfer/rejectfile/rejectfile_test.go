package rejectfile_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/rejectfile"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir) //nolint:errcheck // it is only an example's
	src := transfertest.NewSource(transfer.Strings("pv"), transfertest.Row("12"), transfertest.Row("many"))
	checked := transfer.Map(src, nil, func(_ context.Context, _, src *transfer.Record) error {
		src.Int64("pv")
		return src.Err()
	})

	rejects, err := rejectfile.Create(filepath.Join(dir, "rejects.jsonl"))
	if err != nil {
		log.Println(err)
		return
	}
	opts := &transfer.Options{MaxRejects: 10, OnReject: rejects.Write}
	stats, err := transfer.Copy(context.Background(), &transfertest.Sink{}, checked, opts)
	fmt.Println(stats, rejects.Finish(err))

	text, _ := os.ReadFile(rejects.Path())
	fmt.Print(string(text))
	// Output:
	// 2 read, 1 written, 0 skipped, 1 rejected <nil>
	// {"line":2,"column":"pv","error":"\"many\" is not a 64-bit integer","values":["many"]}
}

// run rejects a row for each raw line, and ends with runErr.
func run(t *testing.T, path string, runErr error, raws ...string) {
	t.Helper()
	rejects, err := rejectfile.Create(path)
	live.Must(t, err)
	for _, raw := range raws {
		live.Must(t, rejects.Write(&transfer.RowError{Raw: raw, Err: errors.New("bad")}))
	}
	if err := rejects.Finish(runErr); err != runErr {
		t.Fatal(err)
	}
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	live.Must(t, err)
	got := map[string]string{}
	for _, entry := range entries {
		text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		got[entry.Name()] = string(text)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheFileBelongsToTheLastRunThatSucceeded(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "r")
	line := func(raw string) string { return `{"line":0,"error":"bad","raw":"` + raw + "\"}\n" }
	failure := errors.New("the run failed")

	run(t, path, nil, "a")
	run(t, path, failure, "b")
	wantFiles(t, dir, map[string]string{"r": line("a"), "r.failed": line("b")})

	run(t, path, failure)
	wantFiles(t, dir, map[string]string{"r": line("a")})

	run(t, path, nil)
	wantFiles(t, dir, map[string]string{"r": ""})
}

func TestNoOtherFileIsReplaced(t *testing.T) {
	dir := t.TempDir()
	earlier := filepath.Join(dir, "earlier")
	run(t, earlier, nil, "a")
	link := filepath.Join(t.TempDir(), "link")
	live.Must(t, os.Link(earlier, link))

	for name, paths := range map[string][]string{
		"a file of another kind":       {live.File(t, "log", `{"a":1}`)},
		"rejects that are the input":   {earlier, earlier},
		"the input under another name": {earlier, link},
		"a file in the input folder":   {filepath.Join(dir, "new"), dir},
	} {
		if _, err := rejectfile.Create(paths[0], paths[1:]...); !errors.Is(err, rejectfile.ErrBadPath) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func checkReadsBack(t *testing.T, raw string) {
	path := filepath.Join(t.TempDir(), "r")
	run(t, path, nil, raw)
	text, err := os.ReadFile(path)
	live.Must(t, err)

	var line struct {
		Raw    string
		Base64 bool
	}
	live.Must(t, json.Unmarshal(text, &line))
	got := []byte(line.Raw)
	if line.Base64 {
		got, _ = base64.StdEncoding.DecodeString(line.Raw)
	}
	if string(got) != raw {
		t.Errorf("%q was written as %s", raw, text)
	}

	rows, err := rejectfile.Read(path, "")
	live.Must(t, err)
	if len(rows) != 1 || rows[0].Raw != raw {
		t.Errorf("%q was read as %v", raw, rows)
	}
}

func TestAnyBytesReadBack(t *testing.T) {
	for _, raw := range append(sample.Strings(31, 30), "\xff") {
		checkReadsBack(t, raw)
	}
}

func FuzzLine(f *testing.F) {
	f.Add("a\xff\n")
	f.Fuzz(checkReadsBack)
}
