package examples

import (
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
)

const (
	sampleBefore = "audit/sample/before"
	sampleAfter  = "audit/sample/after"
	sampleFields = "id int, name, price decimal(8,2), created timestamp"
)

// auditSample compares the sample folder that Sqoop wrote with another.
func auditSample(t *testing.T, right string, args ...string) *live.Program {
	return live.Example(t, "audit", append([]string{sampleBefore, right, "--fields", sampleFields}, args...)...)
}

func TestAuditExitsAsDiffDoes(t *testing.T) {
	same(t, auditSample(t, "file:"+sampleBefore, "--key", "id").Exits(0, "equal: 4 rows on each side"), "")

	out := auditSample(t, sampleAfter, "--key", "ID").Exits(1, "different: ", "1 same, 1 missing")
	same(t, out, `changed id="2": price "2.00" != "2.5"
changed id="3": name NULL != ""
missing id="4"
column name: changed in 1 row
column price: changed in 1 row
`)

	same(t, auditSample(t, "audit/sample/absent").Exits(2, "could not tell: the right side", "absent"), "")
}

func TestAuditRefusesWrongUsageWithCode2(t *testing.T) {
	help := live.Example(t, "audit", "--help").Exits(0)
	holds(t, help, "Usage: audit", "Example:", "--dry-run", "--timeout", "--json")

	mistakes := map[string]string{
		"hive:a":                               "RIGHT is missing",
		"hive:a hive:b hive:c":                 "see --help",
		"hive:a hive:b --nonsense":             "--nonsense",
		"hive:a hive:b --key=":                 "no value",
		"hive:a hive:b":                        "HIVE_URL",
		"hive: hive:b":                         "the left side names no table",
		"hive:a oracle:b":                      "the right side starts with oracle:",
		"a mysql://u:s3cret@127.0.0.1/db":      "its server comes from an option",
		"a b --fields a,,b":                    "--fields",
		"a b --zone Nowhere":                   "--zone",
		"a b --fields-terminated-by abc":       "fields-terminated-by",
		sampleBefore + " " + sampleAfter:       "the Fields option (--fields)",
		sampleBefore + " a --key x --fields a": "could not tell",
		"hbase:a hbase:b":                      "the Fields option (--fields)",
		"hbase:a b --fields a,b --key a":       "HBASE_ZK",
	}
	for line, message := range mistakes {
		p := live.Example(t, "audit", strings.Fields(line)...)
		p.Exits(2, message)
		if strings.Contains(p.Log.String(), "s3cret") {
			t.Error(&p.Log)
		}
	}

	live.Example(t, "audit", "hive:WITH q AS (SELECT 1) INSERT INTO t SELECT * FROM q", "a").Exits(2, "only reads")
	auditSample(t, sampleAfter, "--key", "di").Exits(2, `no column "di"`)
}

func TestAuditCannotTellWithABadRowEvenIfTheRestIsEqual(t *testing.T) {
	damaged := live.File(t, "part-m-00000", read(t, sampleBefore+"/part-m-00000")+"5,cut off\n")
	auditSample(t, damaged).Exits(2, "could not tell", "part-m-00000:5")

	rejects := filepath.Join(t.TempDir(), "rejects")
	out := auditSample(t, damaged, "--max-rejects", "1", "--bad-row-file", rejects, "--json").
		Exits(2, "1 row could not be read")
	holds(t, read(t, rejects), `"raw":"5,cut off"`)
	holds(t, out, `"ok":false`, `"same":4`)
	if strings.Contains(out, `"equal"`) {
		t.Error(out)
	}
}

func TestAuditExcusesTheRowsOfTheJobsRejectFilesAndKeepsThose(t *testing.T) {
	const unreadable = `{"line":5,"error":"too few fields","raw":"5,cut off"}` + "\n"
	const refused = `{"line":6,"error":"too dear","values":["6","ink","9.50",null],"branch":"cheap"}` + "\n"
	first := live.File(t, "first.jsonl", unreadable)
	second := live.File(t, "second.jsonl", refused)
	original := live.File(t, "part-m-00000", read(t, sampleBefore+"/part-m-00000")+"5,cut off\n6,ink,9.5,null\n")
	auditWith := func(args ...string) *live.Program {
		common := []string{original, sampleBefore, "--fields", sampleFields, "--key", "id", "--reject-file", first}
		return live.Example(t, "audit", append(common, args...)...)
	}

	same(t, auditWith().Exits(1), "missing id=\"6\"\n")
	auditWith("--reject-file", second, "--branch", "cheap").Exits(0, "2 rows that the job rejected")
	auditWith("--reject-file", first+".absent").Exits(2, "first.jsonl.absent")
	auditWith("--bad-row-file", first).Exits(2, "must lie outside")
	same(t, read(t, first), unreadable)
}

func TestAuditPrintsJSON(t *testing.T) {
	out := auditSample(t, sampleAfter, "--key", "id", "--all", "--json").Exits(1)
	lines := strings.Split(strings.TrimSpace(out), "\n")
	if len(lines) != 4 {
		t.Fatal(out)
	}
	holds(t, lines[0], `"kind":"changed"`, `{"column":"price","left":"2.00","right":"2.5"}`)
	holds(t, lines[3], `"ok":true`, `"equal":false`, `"missing":1`)
}

func TestAuditTakesAnOptionForOneSide(t *testing.T) {
	tabs := live.File(t, "50% of #1.tsv", "b\t2\na\t1\n")
	bars := live.File(t, "bars", "1.0|a\n2.0|b\n")
	args := []string{
		"file:" + tabs, bars, "--key", "name", "--rename", "n=total",
		"--left-fields", "name, n int", "--right-fields", "total, name",
		"--right-fields-terminated-by", "|", "--fields-terminated-by", `\t`,
	}
	live.Example(t, "audit", args...).Exits(0, "equal: 2 rows")

	out := live.Example(t, "audit", append(args, "--dry-run")...).Exits(0, "no row was compared")
	holds(t, out, "Hive's text", "name: in the key, as exact text", "n: as numbers")
}

func TestAuditCannotTellWithoutItsServer(t *testing.T) {
	dead := closedPort(t)
	servers := []string{
		"HIVE_URL=jdbc:hive2://" + dead + "/;password=s3cret",
		"MYSQL_DSN=u:s3cret@tcp(" + dead + ")/db",
		"HBASE_ZK=" + dead,
	}
	for _, side := range []string{"hive:t", "mysql:t", "hbase:t"} {
		p := auditSample(t, side, "--key", "id").With(servers...)
		p.Exits(2, "could not tell", dead)
		if strings.Contains(p.Log.String(), "s3cret") {
			t.Error(&p.Log)
		}
	}
}

func TestAuditCannotTellAfterASignalOrATimeout(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a signal to one process")
	}
	silentServer, err := net.Listen("tcp", "127.0.0.1:0")
	live.Must(t, err)
	defer silentServer.Close()
	server := "MYSQL_DSN=u@tcp(" + silentServer.Addr().String() + ")/db"

	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		// Under nohup, the program rightly ignores SIGHUP, and the timeout ends it.
		p := auditSample(t, "mysql:t", "--timeout", "10s").With(server)
		live.Must(t, p.Start())

		conn, err := silentServer.Accept()
		live.Must(t, err)
		live.Must(t, p.Process.Signal(signal))
		p.Exits(2, "could not tell")
		_ = conn.Close()
	}
	auditSample(t, "mysql:t", "--timeout", "100ms").With(server).Exits(2, "timed out after 100ms")
}

func TestAuditCannotTellIfNobodyReadsItsOutput(t *testing.T) {
	for _, option := range []string{"--show=1", "--all", "--json"} {
		reader, writer, err := os.Pipe()
		live.Must(t, err)
		live.Must(t, reader.Close())

		p := auditSample(t, sampleAfter, option)
		p.Stdout = writer
		p.Exits(2)
		_ = writer.Close()
	}
}
