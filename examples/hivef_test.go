//go:build integration

package examples

import (
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
)

func TestHivefPrintsRowsAndStopsAtAFailure(t *testing.T) {
	hive := "HIVE_URL=" + live.NewHive(t).URL

	out := live.Example(t, "hivef", strings.Fields(jobs["hivef"])...).With(hive).Exits(0)
	same(t, out, "campaign\tpv\tuv\nspring\t2\t1\n新年\t1\t1\n")

	const script = "select NULL, '';\n\nselect * from missing;\nselect 2"
	out = live.Example(t, "hivef", "-", "--verbose").
		With(hive).
		Input(script).
		Exits(1, "line 3", "Completed executing")
	same(t, out, "NULL\t\n")
}
