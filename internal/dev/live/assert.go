package live

import (
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/transfer"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Text writes rows as "1,a;2,NULL".
func Text(rows []transfer.Row) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, v := range row {
			cells[j] = v.String()
		}
		lines[i] = strings.Join(cells, ",")
	}
	return strings.Join(lines, ";")
}

// Want fails the test unless Text(rows) equals text.
func Want(t testing.TB, rows []transfer.Row, text string) {
	t.Helper()
	if got := Text(rows); got != text {
		t.Errorf("the rows are\n%.2000q, not\n%.2000q", got, text)
	}
}

// WantError fails the test unless err holds each of the pieces.
func WantError(t testing.TB, err error, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if err == nil || !strings.Contains(err.Error(), piece) {
			t.Errorf("the error lacks %q: %v", piece, err)
		}
	}
}
