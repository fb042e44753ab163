package hivetext_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func localSource(t *testing.T, dir string) *hivetext.Source {
	from := hivetext.Files{FS: os.DirFS(dir), Columns: idAndName, Format: pipes}
	src, err := hivetext.NewSource(t.Context(), from, nil)
	live.Must(t, err)
	return src
}

func TestAFileThatChangesWhileItIsReadIsAnError(t *testing.T) {
	const text = "1|a\n2|b\n3|c\n"
	// The other file has the same size and time, so only its identity gives it away.
	swap := func(path string) error {
		info, err := os.Stat(path)
		other := filepath.Join(t.TempDir(), "other")
		return errors.Join(err, os.WriteFile(other, []byte(text), 0o600),
			os.Chtimes(other, info.ModTime(), info.ModTime()), os.Rename(other, path))
	}
	for name, change := range map[string]func(path string) error{
		"cut short": func(path string) error { return os.Truncate(path, 4) },
		"grown":     func(path string) error { return os.WriteFile(path, []byte(text+text), 0o600) },
		"swapped":   swap,
		"removed":   os.Remove,
	} {
		for _, victim := range []string{"being-read", "waiting"} {
			dir := t.TempDir()
			live.Must(t, os.WriteFile(filepath.Join(dir, "being-read"), []byte(text), 0o600))
			live.Must(t, os.WriteFile(filepath.Join(dir, "waiting"), []byte(text), 0o600))
			src := transfer.Map(localSource(t, dir), nil, func(_ context.Context, _, row *transfer.Record) error {
				if row.Origin() == (transfer.Origin{File: "being-read", Line: 1}) {
					return change(filepath.Join(dir, victim))
				}
				return nil
			})

			_, err := transfer.Copy(t.Context(), &transfertest.Sink{}, src, &transfer.Options{BatchRows: 1})
			if err == nil || !strings.Contains(err.Error(), victim) {
				t.Errorf("%s, %s: %v", victim, name, err)
			}
		}
	}
}

func TestHeaderAndFooterLinesAreNoRows(t *testing.T) {
	format := hivetext.FormatOf(map[string]string{
		"field.delim":            "|",
		"skip.header.line.count": "1",
		"skip.footer.line.count": "2",
	})
	fsys := files(
		"a", "id|name\r\n1|x\r\n2|y\r\n\r\ntotal",
		"b.gz", zipped("id|name\n3|z\n-\n-\n"),
		"c", "id|name\n-\n",
	)
	rows, err := read(t, hivetext.Files{FS: fsys, Columns: idAndName, Format: format}, nil)
	live.Must(t, err)
	live.Want(t, rows, "1,x;2,y;3,z")

	sink := hivetext.NewSink(t.TempDir(), &hivetext.Options{Format: format})
	live.WantError(t, sink.Begin(t.Context(), transfer.Strings("a"), nil), "would hide rows")
}

func TestASinkNeverDeletesItsRunsInput(t *testing.T) {
	dir := t.TempDir()
	input := filepath.Join(dir, "deep", "000000_0")
	live.Must(t, os.Mkdir(filepath.Dir(input), 0o700))
	live.Must(t, os.WriteFile(input, []byte("1|a\n"), 0o600))
	sink := hivetext.NewSink(dir, &hivetext.Options{Format: pipes, ReplaceForeign: true})

	_, err := transfer.Copy(t.Context(), sink, localSource(t, dir), nil)
	live.WantError(t, err, "would delete the input", "000000_0")
	_, err = os.Stat(input)
	live.Must(t, err)

	// The same files may go if they are not the input, and a sink's own files may be rewritten.
	elsewhere := filepath.Dir(live.File(t, "000000_0", "1|a\n"))
	for _, from := range []string{elsewhere, dir} {
		_, err := transfer.Copy(t.Context(), sink, localSource(t, from), nil)
		live.Must(t, err)
	}
}

func allocatedBy(fn func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fn()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAFileWithNoLineBreakCostsAFewTimesItsSize(t *testing.T) {
	const size = 8 << 20
	from := hivetext.Files{FS: files("a", strings.Repeat("1|", size/2)), Columns: idAndName, Format: pipes}
	bytes := allocatedBy(func() {
		_, err := read(t, from, nil)
		live.WantError(t, err, fmt.Sprint(size/2+1, " fields"))
	})
	if bytes > 4*size {
		t.Errorf("%d bytes were allocated for a file of %d", bytes, size)
	}
}

func TestRowsWithAnEndOfTheirOwnStreamAcrossBlocks(t *testing.T) {
	const count = 100_000
	format := hivetext.Format{Delimiter: "|", Escape: `\`}
	fsys := files("a", strings.Repeat(`1|a\;\\;`, count)+"\n2|b")
	rows, err := read(t, hivetext.Files{FS: fsys, Columns: idAndName, Format: format, RowEnd: ";"}, nil)
	live.Must(t, err)
	live.Want(t, rows, strings.Repeat(`1,a;\;`, count)+"2,b")
}

func TestADecimalThatIsNoNumberIsABadRow(t *testing.T) {
	src := transfer.FromSlice(transfer.Schema{{Name: "price", Kind: transfer.KindDecimal}},
		[]transfer.Row{{transfer.Decimal("12,50")}})
	_, err := transfer.Copy(t.Context(), hivetext.NewSink(t.TempDir(), nil), src, nil)
	if bad, ok := errors.AsType[*transfer.RowError](err); !ok || bad.Column != "price" {
		t.Error(err)
	}
}

func TestTwoBranchesCannotReplaceOneFolder(t *testing.T) {
	dir := t.TempDir()
	for _, second := range []string{dir, filepath.Join(dir, "inner")} {
		src := transfertest.NewSource(transfer.Strings("a"), transfertest.Row("1"))
		_, err := transfer.CopyAll(t.Context(), src, nil,
			transfer.Branch{Sink: hivetext.NewSink(dir, nil)},
			transfer.Branch{Sink: hivetext.NewSink(second, nil)},
		)
		if !strings.Contains(fmt.Sprint(err), "branch 2: another branch replaces") {
			t.Error(err)
		}
	}
}
