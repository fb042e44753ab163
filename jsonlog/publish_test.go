package jsonlog_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/jsonlog"
	"github.com/hivebridge/hivebridge/transfer"
)

func TestPublishingNeverDeletesItsInputs(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "20141211")
	input := writeFile(t, filepath.Join(dir, "raw", "0000.log"), `{"a":1}`)
	paths := []string{input, filepath.Join(dir, "..", "20141211", "raw", "0000.log")}
	link := filepath.Join(t.TempDir(), "link.log")
	if err := os.Symlink(input, link); err == nil { // Windows may forbid links
		paths = append(paths, link)
	}

	opts := &jsonlog.Options{ReplaceForeign: true}
	for _, path := range paths {
		_, err := jsonlog.PublishDay(t.Context(), dir, []string{path}, parse(t, "a"), opts)
		live.WantError(t, err, "would delete the input")
	}
	_, err := os.Stat(input)
	live.Must(t, err)
}

func TestADayOfRejectedLinesIsNotAnEmptyDay(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "20141211")
	publish := func(text string, opts jsonlog.Options) error {
		_, err := jsonlog.PublishDay(t.Context(), dir, []string{live.File(t, "log", text)}, parse(t, "a"), &opts)
		return err
	}
	wantRows := func(want int64) {
		t.Helper()
		if m, err := jsonlog.ReadManifest(dir); err != nil || m.Rows != want {
			t.Errorf("the manifest is %+v, %v", m, err)
		}
	}
	live.Must(t, publish(`{"a":1}`, jsonlog.Options{}))

	opts := jsonlog.Options{AllowEmpty: true, MaxRejects: 9}
	if err := publish("junk", opts); !errors.Is(err, transfer.ErrEmpty) {
		t.Error(err)
	}
	wantRows(1)

	opts.AllowAllRejected = true
	live.Must(t, publish("junk", opts))
	wantRows(0)
}
