//go:build integration

package audit_test

import (
	"path/filepath"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/audit"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
	"github.com/hivebridge/hivebridge/transfer/mysqlsource"
	"github.com/hivebridge/hivebridge/transfer/rejectfile"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// A row that the server refuses is reported as it would have been stored, and not as the source spelled it.
func TestTheRowsThatMySQLRefusedAreLeftOut(t *testing.T) {
	db := live.NewMySQL(t,
		"CREATE TABLE orders (id int PRIMARY KEY, total decimal(6,2), day date, paid bool, weight float)")
	original := func() transfer.Source {
		return transfertest.NewSource(transfer.Strings("id", "total", "day", "paid", "weight"),
			transfertest.Row("1", "1", "2024-01-01", "false", "1"),
			transfertest.Row("1", "1.5", "20240102", "true", "0.10"),
			transfertest.Row("2", "1.999", "2024-01-03", "true", "2"),
		)
	}

	path := filepath.Join(t.TempDir(), "rejects.jsonl")
	file, err := rejectfile.Create(path)
	live.Must(t, err)
	sink := mysqlsink.Append(db.DB, "orders", nil)
	_, err = transfer.Copy(t.Context(), sink, original(), &transfer.Options{MaxRejects: 2, OnReject: file.Write})
	live.Must(t, file.Finish(err))

	rejected, err := rejectfile.Read(path, "")
	live.Must(t, err)
	copied, err := mysqlsource.Table(t.Context(), db.DB, "orders", nil)
	live.Must(t, err)
	report, err := audit.Compare(t.Context(), original(), copied, []string{"id"}, &audit.Options{Rejected: rejected})
	live.Must(t, err)

	if !report.Equal() || report.Same != 1 || report.Excused != 2 {
		t.Errorf("got %v", report)
	}
}
