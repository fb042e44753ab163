package hdfsdir_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer/hdfsdir"
)

func TestWithoutHDFSAPathIsLocal(t *testing.T) {
	locator := hdfsdir.Locator{Options: &hdfsdir.Options{ConfDir: t.TempDir()}}
	defer locator.Close()
	file := filepath.ToSlash(live.File(t, "a", "text"))

	for _, given := range []string{file, "file://" + file, "file:" + file} {
		place, err := locator.Locate(t.Context(), given)
		live.Must(t, err)
		text, err := fs.ReadFile(place.FS, place.Path)
		if string(text) != "text" || place.Path != file || place.OnHDFS {
			t.Errorf("%s gave %+v, %q, %v", given, place, text, err)
		}
	}
	for _, given := range []string{"hdfs:///a", "s3a://bucket/a", "file://host/a"} {
		if _, err := locator.Locate(t.Context(), given); !errors.Is(err, hdfsdir.ErrBadPath) {
			t.Errorf("%s gave %v", given, err)
		}
	}
}
