//go:build integration && unix

package faults

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/jsonlog"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

func logScenarios(t *testing.T) []scenario {
	const linesPerFile, list = 100, "data.userid,version?"
	src, root := t.TempDir(), t.TempDir()
	live.Must(t, sample.OrderLogs(src, time.Time{}, linesPerFile))
	day, err := jsonlog.ListDay(src, nil)
	live.Must(t, err)
	columns, err := jsonlog.ParseColumns(list)
	live.Must(t, err)
	dir := filepath.Join(root, "20141211")
	convert := &job{
		run: func(ctx context.Context, version int) error {
			_, err := jsonlog.PublishDay(ctx, dir, day.Files, columns, &jsonlog.Options{Missing: new(fmt.Sprint(version)), Format: hivetext.Format{Delimiter: "|"}})
			return err
		},
		program: func(t *testing.T, version int) *live.Program {
			return live.Example(t, "json2hive", "--src", src, "--dst", root, "--day", "20141211", "--columns", list, "--missing", fmt.Sprint(version))
		},
		state: func() int {
			m, err := jsonlog.ReadManifest(dir)
			if err != nil {
				return -1
			}
			text, _ := os.ReadFile(filepath.Join(dir, m.Files[0]))
			version := strings.TrimSpace(string(text[strings.LastIndex(string(text), "|")+1:]))
			if strings.Count(string(text), "|"+version+"\n") != 1440*linesPerFile || m.Rows != 1440*linesPerFile {
				return -1
			}
			n, _ := strconv.Atoi(version)
			return n
		},
		leftovers: func() []string { return names(t, root, "20141211") },
	}
	convert.measure(t)
	return []scenario{{"conversion killed", convert, killed}, {"conversion cancelled", convert, cancelled}, {"output full", convert, diskFull}, {"two conversions", convert, twoCopies}}
}
