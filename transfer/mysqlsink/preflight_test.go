//go:build integration

package mysqlsink_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

func TestWhatCannotWorkIsRefusedBeforeAnyWrite(t *testing.T) {
	db := live.NewMySQL(t,
		"CREATE TABLE t (a int NOT NULL, b int, g int AS (a + 1))",
		"CREATE TABLE old (a int, b int) ENGINE=MyISAM",
		"CREATE TABLE two (a int PRIMARY KEY, b int UNIQUE)",
		"CREATE TABLE prefix (a text, b int, UNIQUE (a(5)))")
	key := []string{"a"}
	noSpoolDir := &mysqlsink.Options{SpoolDir: t.TempDir() + "/missing"}
	columns := func(names ...string) *mysqlsink.Options { return &mysqlsink.Options{Columns: names} }
	replace := func(slice mysqlsink.Slice) *mysqlsink.Sink { return mysqlsink.Replace(db.DB, "t", slice, nil) }

	for want, sink := range map[string]*mysqlsink.Sink{
		"doesn't exist":                 mysqlsink.Append(db.DB, "missing", nil),
		"is not a table name":           mysqlsink.Append(db.DB, "t; DROP TABLE t", nil),
		"2 columns, but 1 are named":    mysqlsink.Append(db.DB, "t", columns("a")),
		`no column "c"`:                 mysqlsink.Append(db.DB, "t", columns("a", "c")),
		"named twice":                   mysqlsink.Append(db.DB, "t", columns("a", "A")),
		"generated":                     mysqlsink.Append(db.DB, "t", columns("a", "g")),
		"MyISAM":                        mysqlsink.Append(db.DB, "old", nil),
		"(`a`) is not a unique index":   mysqlsink.Upsert(db.DB, "t", key, nil),
		"is not a unique index, so":     mysqlsink.Upsert(db.DB, "prefix", key, nil),
		"not a unique index":            mysqlsink.Update(db.DB, "t", key, nil),
		"unique index b could":          mysqlsink.Upsert(db.DB, "two", key, nil),
		"cannot update rows":            mysqlsink.Update(db.DB, "two", key, &mysqlsink.Options{Bulk: true}),
		"neither DELETE nor TRUNCATE":   replace(mysqlsink.Delete("drop table t")),
		"more than one statement":       replace(mysqlsink.Delete("delete from t; commit")),
		"old is MyISAM":                 replace(mysqlsink.Delete("delete from old where a = 1")),
		"Unknown column":                replace(mysqlsink.Where("day = 1")),
		"the slice to replace is empty": replace(mysqlsink.Where("")),
		"making the spool":              mysqlsink.Append(db.DB, "t", noSpoolDir),
	} {
		live.WantError(t, sink.Begin(t.Context(), transfer.Strings("a", "b"), nil), want)
	}

	err := mysqlsink.Append(db.DB, "t", nil).Check(t.Context(), transfer.Strings("b"))
	live.WantError(t, err, "column a is NOT NULL")

	allowed := mysqlsink.Append(db.DB, "old", &mysqlsink.Options{AllowNonTransactional: true})
	live.Must(t, write(t, allowed, "a,b", "1,2"))
	live.Want(t, db.Rows("SELECT * FROM old"), "1,2")
}

func TestCallersCanTellAMissingTableFromWrongColumns(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE t (a int, hidden int INVISIBLE)")
	for table, want := range map[string]error{
		"missing": transfer.ErrNoTable, "nowhere.t": transfer.ErrNoTable, "t": transfer.ErrSchemaMismatch,
	} {
		if err := write(t, mysqlsink.Append(db.DB, table, nil), "b", "1"); !errors.Is(err, want) {
			t.Errorf("%s gave %v", table, err)
		}
	}

	visible, visibleErr := mysqlsink.Schema(t.Context(), db.DB, "t")
	named, namedErr := mysqlsink.SchemaOf(t.Context(), db.DB, "t", []string{"HIDDEN"})
	if got := fmt.Sprint(visible.Names(), visibleErr, named.Names(), namedErr); got != "[a] <nil> [hidden] <nil>" {
		t.Error(got)
	}
}
