package hiveload_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// scriptedHive has a text table t of one column, and counts one row in whatever is staged.
type scriptedHive struct {
	columnType string
	location   string
	// before sees each statement first, and can fail it.
	before     func(sql string) error
	statements []string
}

func (h *scriptedHive) QueryAll(ctx context.Context, sql string) ([]transfer.Row, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	h.statements = append(h.statements, sql)
	if h.before != nil {
		if err := h.before(sql); err != nil {
			return nil, err
		}
	}

	switch {
	case strings.HasPrefix(sql, "DESCRIBE"):
		return []transfer.Row{
			transfertest.Row("price", h.columnType, ""),
			transfertest.Row("# Detailed Table Information", "", ""),
			transfertest.Row("Location:", h.location, ""),
			transfertest.Row("SerDe Library:", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", ""),
		}, nil
	case strings.HasPrefix(sql, "SELECT count"):
		return []transfer.Row{{transfer.Int(1)}}, nil
	case sql == "SET hive.security.authorization.enabled":
		return []transfer.Row{transfertest.Row("hive.security.authorization.enabled=false")}, nil
	case strings.HasPrefix(sql, "SET"):
		return []transfer.Row{transfertest.Row(strings.TrimPrefix(sql, "SET ") + "=true")}, nil
	}
	return nil, nil
}

func (h *scriptedHive) ran(prefix string) bool {
	return slices.ContainsFunc(h.statements, func(sql string) bool { return strings.HasPrefix(sql, prefix) })
}

// recordingHDFS notes what is done to it.
type recordingHDFS struct{ calls []string }

func (h *recordingHDFS) Upload(_ context.Context, dir string, _ fs.FS, _ []string) (string, error) {
	h.calls = append(h.calls, "upload")
	return "hdfs://cluster" + dir, nil
}

func (h *recordingHDFS) RemoveAll(context.Context, string) error {
	h.calls = append(h.calls, "remove")
	return nil
}

func (h *recordingHDFS) SetMode(_ context.Context, _ string, mode fs.FileMode) error {
	h.calls = append(h.calls, mode.String())
	return nil
}

func loadPrice(ctx context.Context, hive *scriptedHive, opts *hiveload.Options) error {
	src := transfertest.NewSource(transfer.Strings("price"), transfertest.Row("1.25"))
	_, err := transfer.Copy(ctx, hiveload.NewSink(hive, "t", opts), src, nil)
	return err
}

func TestStagedFilesAreAsPrivateAsHiveAllows(t *testing.T) {
	hdfs := &recordingHDFS{}
	hive := &scriptedHive{columnType: "decimal(5,2)"}
	if err := loadPrice(t.Context(), hive, &hiveload.Options{HDFS: hdfs}); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"-rwx------", "upload", "remove"}, hdfs.calls); diff != "" {
		t.Error("when Hive reads as the owner:", diff)
	}

	hdfs = &recordingHDFS{}
	hive.before = func(sql string) error {
		if strings.HasPrefix(sql, "CREATE") && !slices.Contains(hdfs.calls, "-rwx--x--x") {
			return errors.New("permission denied: user=hive")
		}
		return nil
	}
	if err := loadPrice(t.Context(), hive, &hiveload.Options{HDFS: hdfs}); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"-rwx------", "upload", "-rwx--x--x", "remove"}, hdfs.calls); diff != "" {
		t.Error("when Hive reads as another user:", diff)
	}
}

func TestACancelledLoadPutsTheSessionBack(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	hive := &scriptedHive{columnType: "decimal(5,2)"}
	hive.before = func(sql string) error {
		if strings.HasPrefix(sql, "LOAD") {
			cancel()
		}
		return nil
	}
	if err := loadPrice(ctx, hive, nil); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if hive.ran("INSERT") || !hive.ran("SET hive.compute.query.using.stats=true") || !hive.ran("DROP TABLE") {
		t.Error(strings.Join(hive.statements, "\n"))
	}
}

func TestAFileThatChangesAfterItsCheckIsNotLoaded(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "prices")
	if err := os.WriteFile(file, []byte("1.25\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	hive := &scriptedHive{columnType: "decimal(5,2)"}
	hive.before = func(sql string) error {
		if strings.HasPrefix(sql, "CREATE") {
			return os.WriteFile(file, []byte("1.2567\n"), 0o600)
		}
		return nil
	}

	_, err := hiveload.Load(t.Context(), hive, "t", hiveload.Files{Dir: dir}, nil)
	if err == nil || !strings.Contains(err.Error(), "changed after it was checked") || hive.ran("INSERT") {
		t.Error(err, hive.statements)
	}
}

func TestALinkIntoTheTablesLocationIsNotLoaded(t *testing.T) {
	location := t.TempDir()
	dir := t.TempDir()
	file := filepath.Join(location, "prices")
	err := errors.Join(os.WriteFile(file, []byte("1.25\n"), 0o600), os.Symlink(file, filepath.Join(dir, "link")))
	if err != nil {
		t.Fatal(err)
	}

	hive := &scriptedHive{columnType: "decimal(5,2)", location: "file:" + location}
	_, err = hiveload.Load(t.Context(), hive, "t", hiveload.Files{Dir: dir}, nil)
	if err == nil || !strings.Contains(err.Error(), "would delete") {
		t.Error(err)
	}
}

func TestTwoBranchesCannotOverwriteOneTable(t *testing.T) {
	hive := &scriptedHive{columnType: "decimal(5,2)", location: "hdfs://warehouse/t"}
	src := transfertest.NewSource(transfer.Strings("price"), transfertest.Row("1.25"))
	_, err := transfer.CopyAll(t.Context(), src, nil,
		transfer.Branch{Sink: hiveload.NewSink(hive, "t", nil)},
		transfer.Branch{Sink: hiveload.NewSink(hive, "db.T", nil)},
	)
	if !strings.Contains(fmt.Sprint(err), "another branch overwrites") || hive.ran("INSERT") {
		t.Error(err)
	}
}
