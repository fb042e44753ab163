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

const (
	linesPerFile = 100
	linesPerDay  = 1440 * linesPerFile
)

// versionInDay reads a converted day, each of whose lines should end in the same version.
func versionInDay(dir string) int {
	manifest, err := jsonlog.ReadManifest(dir)
	if err != nil {
		return noVersion
	}
	data, _ := os.ReadFile(filepath.Join(dir, manifest.Files[0]))
	text := string(data)

	lastField := strings.TrimSpace(text[strings.LastIndex(text, "|")+1:])
	linesOfVersion := strings.Count(text, "|"+lastField+"\n")
	if linesOfVersion != linesPerDay || manifest.Rows != linesPerDay {
		return noVersion
	}
	version, _ := strconv.Atoi(lastField)
	return version
}

// logScenarios break the conversion of a day of JSON logs.
func logScenarios(t *testing.T) []scenario {
	const (
		date = "20141211"
		// The logs have no field called version, so the text for missing fields sets it.
		columnList = "data.userid,version?"
	)

	src := t.TempDir()
	live.Must(t, sample.OrderLogs(src, time.Time{}, linesPerFile))
	day, err := jsonlog.ListDay(src, nil)
	live.Must(t, err)
	columns, err := jsonlog.ParseColumns(columnList)
	live.Must(t, err)

	root := t.TempDir()
	dayDir := filepath.Join(root, date)
	convert := &job{
		run: func(ctx context.Context, version int) error {
			options := &jsonlog.Options{
				Missing: new(fmt.Sprint(version)),
				Format:  hivetext.Format{Delimiter: "|"},
			}
			_, err := jsonlog.PublishDay(ctx, dayDir, day.Files, columns, options)
			return err
		},
		program: func(t *testing.T, version int) *live.Program {
			return live.Example(t, "json2hive", "--src", src, "--dst", root, "--day", date,
				"--columns", columnList, "--missing", fmt.Sprint(version))
		},
		targetVersion: func() int { return versionInDay(dayDir) },
		leftovers:     func() []string { return strayFiles(t, root, date) },
	}
	convert.measure(t)

	return []scenario{
		{name: "conversion killed", job: convert, run: killed},
		{name: "conversion cancelled", job: convert, run: cancelled},
		{name: "output full", job: convert, run: diskFull},
		{name: "two conversions", job: convert, run: twoCopies},
	}
}
