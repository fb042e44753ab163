//go:build bench && linux

package bench

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
)

// usualLinesPerFile makes a day of 2,880,000 orders.
const usualLinesPerFile = 2000

// dayOfLogs returns a new folder with a log file for each minute of a day.
func dayOfLogs(b *testing.B, linesPerFile int) string {
	dir := b.TempDir()
	day := time.Date(2014, 12, 11, 0, 0, 0, 0, time.UTC)
	live.Must(b, sample.OrderLogs(dir, day, linesPerFile))
	syscall.Sync() // or the job's own sync waits for these files too
	return dir
}

// allBytes is a limit for digest that no output reaches.
const allBytes = 1 << 40

// digest hashes the files that match pattern, one after another, up to limit bytes in all.
func digest(b *testing.B, pattern string, limit int64) string {
	files, _ := filepath.Glob(pattern)
	sum := sha256.New()
	for _, name := range files {
		f, err := os.Open(name)
		live.Must(b, err)
		n, _ := io.CopyN(sum, f, limit)
		limit -= n
		live.Must(b, f.Close())
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// convertDay runs json2hive on the logs in src, and replaces root with its output.
func convertDay(b *testing.B, src, root string) result {
	live.Must(b, os.RemoveAll(root))
	p := live.Example(b, "json2hive", "--src", src, "--dst", root, "--day", "20141211")
	return runProcess(b, p.Cmd)
}

// The conversion as the peers spell it. DuckDB's takes the folder of logs and the output file.
const (
	duckdbQuery = `COPY (
		SELECT data.serverid, data.userid, data.appid, data.time, data.client_ip, ordertype
		FROM read_json('%s/*.log', format = 'newline_delimited', columns = {
			ordertype: 'INTEGER',
			data: 'STRUCT(serverid VARCHAR, userid BIGINT, appid INTEGER, "time" VARCHAR, client_ip VARCHAR)'
		})
	) TO '%s' (DELIMITER '|', HEADER false)`

	jqFilter = `[.data.serverid, .data.userid, .data.appid, .data.time, .data.client_ip, .ordertype]` +
		` | join("|")`
)

func BenchmarkPeersJSONDayToText(b *testing.B) {
	const (
		filesPerDay  = 1440
		filesPerHour = 60
	)

	src := dayOfLogs(b, usualLinesPerFile)
	root := b.TempDir()
	ourFiles := root + "/*/*.txt"
	duckdbFile := filepath.Join(b.TempDir(), "out.txt")
	duckdb := peer(b, "duckdb")
	jq := peer(b, "jq")

	withJSON2Hive := func() result {
		r := convertDay(b, src, root)
		r.output = digest(b, ourFiles, allBytes)
		return r
	}
	withDuckDB := func() result {
		live.Must(b, os.RemoveAll(duckdbFile))
		r := runProcess(b, command(duckdb, "-c", fmt.Sprintf(duckdbQuery, src, duckdbFile)))
		r.output = digest(b, duckdbFile, allBytes)
		return r
	}
	withJQ := func() result {
		firstHour, _ := filepath.Glob(src + "/00*.log")
		args := append([]string{"-r", jqFilter}, firstHour...)
		r := runProcess(b, command(jq, args...))

		// Its output must be the start of what json2hive wrote earlier in the round.
		got := fmt.Sprintf("%x", sha256.Sum256([]byte(r.output)))
		want := digest(b, ourFiles, int64(len(r.output)))
		if got != want {
			b.Fatal("jq's text differs from ours")
		}

		r.cost = r.cost * filesPerDay / filesPerHour
		r.sample = filesPerHour
		return r
	}

	ours := []contender{{name: "json2hive", run: withJSON2Hive}}
	peers := []contender{
		{name: "DuckDB", run: withDuckDB},
		{name: "jq, on the first hour", run: withJQ},
	}
	race(b, ours, peers)
}
