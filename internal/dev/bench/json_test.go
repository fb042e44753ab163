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

func logs(b *testing.B, linesPerFile int) string {
	dir := b.TempDir()
	live.Must(b, sample.OrderLogs(dir, time.Date(2014, 12, 11, 0, 0, 0, 0, time.UTC), linesPerFile))
	syscall.Sync() // or the job's own sync waits for these files too
	return dir
}

// digest hashes the first bytes of some files.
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

func convertDay(b *testing.B, src, root string) result {
	live.Must(b, os.RemoveAll(root))
	return process(b, live.Example(b, "json2hive", "--src", src, "--dst", root, "--day", "20141211").Cmd)
}

func BenchmarkPeersJSONDayToText(b *testing.B) {
	const all, sampleFiles = 1 << 40, 60
	src, root, file := logs(b, 2000), b.TempDir(), filepath.Join(b.TempDir(), "out.txt")
	duckdb, jq := peer(b, "duckdb"), peer(b, "jq")
	race(b, 1,
		contender{"json2hive", func() result {
			r := convertDay(b, src, root)
			r.output = digest(b, root+"/*/*.txt", all)
			return r
		}},
		contender{"DuckDB", func() result {
			live.Must(b, os.RemoveAll(file))
			r := process(b, command(duckdb, "-c", `COPY (SELECT data.serverid, data.userid, data.appid, data.time, data.client_ip, ordertype
				FROM read_json('`+src+`/*.log', format = 'newline_delimited', columns = {ordertype: 'INTEGER',
				data: 'STRUCT(serverid VARCHAR, userid BIGINT, appid INTEGER, "time" VARCHAR, client_ip VARCHAR)'})) TO '`+file+`' (DELIMITER '|', HEADER false)`))
			r.output = digest(b, file, all)
			return r
		}},
		contender{"jq, on the first hour", func() result {
			files, _ := filepath.Glob(src + "/00*.log")
			r := process(b, command(append(jq, "-r", `[.data.serverid, .data.userid, .data.appid, .data.time, .data.client_ip, .ordertype] | join("|")`), files...))
			if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(r.output))); sum != digest(b, root+"/*/*.txt", int64(len(r.output))) {
				b.Fatal("jq's text differs from ours")
			}
			r.cost, r.sample = r.cost*1440/sampleFiles, sampleFiles
			return r
		}},
	)
}
