package examples

import (
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
)

func TestMain(m *testing.M) { os.Exit(live.BuildPrograms(m)) }

// A working command line for each job.
var jobs = map[string]string{
	"hivef":       "hivef/report.hql -date 2015-01-01",
	"hive2mysql":  "hive2mysql/job.properties -date 2015-01-01",
	"createtable": "-mdb a -hdb b",
	"json2hive":   "--dst out --table a.b",
	"hive2hbase":  "--table a.b --day 2019-07-18 --hbase-table t",
	"hbasetable":  "",
	"viewdepth":   "-sd 20151213",
	"sqoopexport": "--table t --export-dir sqoopexport/sample",
	"nightly":     "",
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%.3000s\nwant\n%.3000s", got, want)
	}
}

func holds(t *testing.T, text string, pieces ...string) {
	t.Helper()
	live.WantError(t, errors.New(text), pieces...)
}

func closedPort(t *testing.T) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	live.Must(t, errors.Join(err, l.Close()))
	return l.Addr().String()
}

func TestEveryProgramHasHelpAndRefusesWrongUsage(t *testing.T) {
	holds(t, live.Example(t, "localstack", "--help").Exits(0), "Example:")
	live.Example(t, "localstack", "up", "oracle").Exits(2, "oracle")
	live.Example(t, "localstack").Exits(2, "up, env or down")
	for name, line := range jobs {
		holds(t, live.Example(t, name, "--help").Exits(0), "Usage: "+name, "Example:", "--dry-run", "--timeout", "--json")
		for wrong, says := range map[string]string{"--nonsense": "--nonsense", "--timeout=": "no value", "--timeout --json": "no value", "--timeout=-1s": "negative"} {
			live.Example(t, name, strings.Fields(line+" "+wrong)...).Exits(2, says)
		}
		if name != "nightly" {
			live.Example(t, name, strings.Fields(line)...).Exits(2, "see --help") // no server is named
		}
	}
	live.Example(t, "hivef", "hivef/report.hql").Exits(2, "no value for {$date} (line 13)")
	live.Example(t, "hivef", "hivef/report.hql", "-date", "").Exits(2, "-date has no value")
	for _, slip := range []string{"-timeout", "-dryrun", "-hiveconf"} {
		live.Example(t, "hivef", "hivef/report.hql", "-date", "1", slip, "1", "--dry-run").Exits(2, slip)
	}
	log := live.File(t, "in.log", `{"a":1}`)
	live.Example(t, "json2hive", "--src", log, "--reject-file", log).Exits(2, "not a file of rejected rows")
	live.Example(t, "json2hive", "--src", "20141211", "--dst", t.TempDir()).Exits(2, "give --day")
	live.Example(t, "viewdepth", "-sd", "13/12/2015").Exits(2, "2014-12-11 or 20141211")
	live.Example(t, "viewdepth", "-sd", "2015-12-13", "-ed", "2015-12-13").Exits(2, "after -sd")
}

func TestNoServerIsAFailureThatShowsNoPassword(t *testing.T) {
	dead := closedPort(t)
	for name, line := range jobs {
		for _, dsn := range []string{"u:s3cret@tcp(" + dead + ")/db", "u:s3cret/db"} {
			p := live.Example(t, name, append(strings.Fields(line), "--json")...).
				With("HIVE_URL=jdbc:hive2://"+dead+"/;password=s3cret", "MYSQL_DSN="+dsn, "HBASE_ZK="+dead)
			if err := p.Run(); err == nil || strings.Contains(p.Out.String()+p.Log.String(), "s3cret") || !strings.Contains(p.Out.String(), `"ok":false`) {
				t.Errorf("%s: %v\n%s%s", name, err, &p.Out, &p.Log)
			}
			if strings.Contains(dsn, dead) && (p.ProcessState.ExitCode() != 1 || !strings.Contains(p.Log.String(), dead)) {
				t.Errorf("%s: %v\n%s", name, p.ProcessState, &p.Log)
			}
		}
		if help := live.Example(t, name, "--help").With("MYSQL_DSN=s3cret", "HIVE_URL=s3cret").Exits(0); strings.Contains(help, "s3cret") {
			t.Error(help)
		}
	}
}

func TestCtrlCAndTimeoutEndAJobThatWaits(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send Ctrl-C to one process")
	}
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	live.Must(t, err)
	defer silent.Close()
	address := silent.Addr().String()
	servers := []string{"HIVE_URL=jdbc:hive2://" + address, "MYSQL_DSN=u@tcp(" + address + ")/db", "HBASE_ZK=" + address}
	for name, line := range jobs {
		if name == "nightly" { // which goes on to clean up; it is tried on real servers
			continue
		}
		p := live.Example(t, name, strings.Fields(line)...).With(servers...)
		live.Must(t, p.Start())
		conn, err := silent.Accept()
		live.Must(t, errors.Join(err, p.Process.Signal(os.Interrupt)))
		p.Exits(1, "interrupt")
		_, _ = io.Copy(io.Discard, conn)
		_ = conn.Close()
	}
	live.Example(t, "hivef", "-", "--timeout", "100ms").Input("select 1").With(servers...).Exits(1, "timed out after 100ms")
}

func TestDryRunsNeedNoServer(t *testing.T) {
	script := "\uFEFF# note\r\nselect '{$v}', {$columns} -- it's\r\n;\r\nload data local inpath 'x' into table t"
	same(t, live.Example(t, "hivef", "-", "-v", "'a'b'", "--raw", "columns=a, b", "-unused", "1", "--dry-run").Input(script).Exits(0, "line 4: a local path"),
		"select 'a\\'b', a, b;\nload data local inpath 'x' into table t;\n")
	live.Example(t, "hivef", "-", "--dry-run").Input("select 1;\n!ls;").Exits(1, "line 2")
	gbk := live.File(t, "a.hql", "select 1;\nselect '\xca\xfd\xc1\xbf'")
	live.Example(t, "hivef", gbk, "--dry-run").Exits(1, "line 2", "--encoding")
	holds(t, live.Example(t, "hivef", gbk, "--dry-run", "--encoding", "GBK").Exits(0), "数量")
	holds(t, live.Example(t, "hive2mysql", strings.Fields(jobs["hive2mysql"]+" --dry-run")...).Exits(0), "新年", "where dt='2015-01-01';")
	holds(t, live.Example(t, "viewdepth", "-sd", "20151213", "--dry-run").Exits(0), "created < '2015-12-14'")
	holds(t, live.Example(t, "hbasetable", "--dry-run").Exits(0), ":key,cf1:val", ":key,order:order_id,order:user_id")
	holds(t, live.Example(t, "nightly", "--dry-run").Exits(0), "5. ")
}

func TestJSON2HiveConvertsAFileAsTheOldJobDid(t *testing.T) {
	same(t, live.Example(t, "json2hive", "--src", "json2hive/sample.log").Exits(0, "3 written"),
		"1001|420001234|1007|2014-12-11 08:30:05|192.0.2.7|1\n华东1|12345678901234567890|1007|2014-12-11 08:30:06|192.0.2.8|2\n1002|420001236|1008|2014-12-11 08:30:09||1\n")
	const line = `{"a":"x\ty"}`
	live.Example(t, "json2hive", "--src", "-", "--columns", "a", "--delimiter", `\t`).Input(line).Exits(1, ":1, column a", "delimiter")
	same(t, live.Example(t, "json2hive", "--src", "-", "--columns", "a,b?", "--delimiter", `\t`, "--escape", "--missing-null").Input(line).Exits(0), "x\\\ty\t\\N\n")
}

func TestSqoopExportRefusesByNameWhatWouldChangeTheResult(t *testing.T) {
	for _, option := range []string{"--input-enclosed-by", "--call", "--hcatalog-table", "--null-string"} {
		live.Example(t, "sqoopexport", "--table", "t", option, "x").Exits(2, option)
	}
	p := live.Example(t, "sqoopexport", "--password", "s3", "cret")
	if p.Exits(2, "stray argument"); strings.Contains(p.Log.String(), "cret") {
		t.Error(&p.Log)
	}
}
