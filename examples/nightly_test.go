//go:build integration

package examples

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

func TestNightlyToursAndCleansUpEvenAfterCtrlC(t *testing.T) {
	hive := live.NewHive(t)
	db := live.NewMySQL(t)
	servers := []string{
		"HIVE_URL=" + hive.URL,
		"MYSQL_DSN=" + db.DSN,
		"HBASE_ZK=" + live.Address(t, stack.HBase),
	}
	databases := func() string {
		inHive := hive.Rows("SHOW DATABASES LIKE 'hivebridge_*'")
		inMySQL := db.Rows("SELECT SCHEMA_NAME FROM information_schema.SCHEMATA " +
			"WHERE SCHEMA_NAME LIKE 'hivebridge_%'")
		return live.Text(append(inHive, inMySQL...))
	}
	before := databases()

	out := live.Example(t, "nightly").With(servers...).Exits(0)
	holds(t, out, "28800 written", "主键id", "Baker's Quest", "000|1005|", "pv60_plus █")

	// Another run gets Ctrl-C as it starts its second step.
	p := live.Example(t, "nightly").With(servers...)
	p.Stdout = nil // StdoutPipe requires it
	stdout, err := p.StdoutPipe()
	live.Must(t, err)
	live.Must(t, p.Start())

	lines := bufio.NewScanner(stdout)
	for lines.Scan() {
		if strings.HasPrefix(lines.Text(), "2.") {
			live.Must(t, p.Process.Signal(os.Interrupt))
		}
	}
	p.Exits(1, "interrupt")

	same(t, databases(), before)
}
