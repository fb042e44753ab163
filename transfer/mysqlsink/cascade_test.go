//go:build integration

package mysqlsink_test

import (
	"testing"

	"github.com/go-sql-driver/mysql"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

// family has parents on two days. Only the one of day 1 has a child, and that has a child too.
func family(t *testing.T, rule string) *live.MySQL {
	return live.NewMySQL(t,
		"CREATE TABLE parent (id int PRIMARY KEY, day int, code varchar(5) UNIQUE)",
		"CREATE TABLE child (id int PRIMARY KEY, code varchar(5), "+
			"CONSTRAINT to_parent FOREIGN KEY (code) REFERENCES parent (code) "+rule+")",
		"CREATE TABLE grandchild (id int, FOREIGN KEY (id) REFERENCES child (id) ON DELETE CASCADE)",
		"CREATE VIEW parents AS SELECT * FROM parent",
		"INSERT INTO parent VALUES (1, 1, 'a'), (2, 2, 'b')",
		"INSERT INTO child VALUES (10, 'a')",
		"INSERT INTO grandchild VALUES (10)")
}

func wantChildren(t *testing.T, db *live.MySQL, want string) {
	t.Helper()
	live.Want(t, db.Rows("SELECT id, code FROM child JOIN grandchild USING (id)"), want)
}

func TestAReplaceChangesNoChild(t *testing.T) {
	for _, rule := range []string{"ON DELETE CASCADE", "ON DELETE SET NULL"} {
		db := family(t, rule)
		replace := func(slice mysqlsink.Slice, row string) error {
			sink := mysqlsink.Replace(db.DB, "parent", slice, &mysqlsink.Options{AllowNonTransactional: true})
			return write(t, sink, "id,day,code", row)
		}
		for _, slice := range []mysqlsink.Slice{
			mysqlsink.All(),
			mysqlsink.Where("parent.day = ?", 1),
			mysqlsink.Delete("TRUNCATE parent"),
			mysqlsink.Delete("DELETE FROM parent WHERE day = 1 LIMIT 5"),
			mysqlsink.Delete("DELETE p FROM parent p WHERE p.day = 1"),
			mysqlsink.Delete("DELETE FROM parents WHERE day = 1"),
		} {
			live.WantError(t, replace(slice, "1,1,a"), "to_parent", rule, "AllowCascade")
		}

		// The other day has no children, so nothing stands in its way.
		live.Must(t, replace(mysqlsink.Where("day = ?", 2), "3,2,c"))
		live.Must(t, replace(mysqlsink.Delete("DELETE p FROM parent p WHERE p.day = 2"), "4,2,d"))
		wantChildren(t, db, "10,a")
		live.Want(t, db.Rows("SELECT code FROM parent ORDER BY id"), "a;d")
	}
}

func TestOptionsLetChildrenChangeOrLeaveThemUnchecked(t *testing.T) {
	db := family(t, "ON DELETE CASCADE")
	unchecked := mysqlsink.Replace(db.DB, "parent", mysqlsink.All(), &mysqlsink.Options{NoForeignKeyChecks: true})
	live.Must(t, write(t, unchecked, "id,day,code", "1,1,a"))
	wantChildren(t, db, "10,a")

	cascading := mysqlsink.Replace(db.DB, "parent", mysqlsink.All(), &mysqlsink.Options{AllowCascade: true})
	live.Must(t, write(t, cascading, "id,day,code", "1,1,a"))
	wantChildren(t, db, "")
}

func TestChildrenInsideTheSliceMayGoWithIt(t *testing.T) {
	db := live.NewMySQL(t,
		"CREATE TABLE t (id int PRIMARY KEY, day int, up int, FOREIGN KEY (up) REFERENCES t (id) ON DELETE CASCADE)",
		"INSERT INTO t VALUES (1, 1, NULL), (2, 2, 1), (3, 2, 2)")
	replace := func(day, row string) error {
		return write(t, mysqlsink.Replace(db.DB, "t", mysqlsink.Where("day = ?", day), nil), "id,day,up", row)
	}
	live.WantError(t, replace("1", "1,1,NULL"), "ON DELETE CASCADE")
	live.Must(t, replace("2", "4,2,1"))
	live.Want(t, db.Rows("SELECT id FROM t ORDER BY id"), "1;4")
}

func TestAnUpdateChangesNoChild(t *testing.T) {
	for _, rule := range []string{"ON UPDATE CASCADE", "ON UPDATE SET NULL"} {
		db := family(t, rule)
		update := mysqlsink.Update(db.DB, "parent", []string{"id"}, nil)
		upsert := mysqlsink.Upsert(db.DB, "parent", []string{"code"}, &mysqlsink.Options{AllowUnsafeKey: true})

		live.WantError(t, write(t, update, "id,code", "2,y;1,x"), "to_parent", rule)
		live.WantError(t, write(t, upsert, "id,code", "1,A"), "to_parent", rule)
		live.Must(t, write(t, update, "id,day,code", "1,7,a;2,7,y"))
		live.Must(t, write(t, upsert, "id,day,code", "1,8,a;3,8,z"))
		wantChildren(t, db, "10,a")
		live.Want(t, db.Rows("SELECT day, code FROM parent ORDER BY id"), "8,a;7,y;8,z")
	}
}

func TestAChildThatTheUserCannotSeeIsNotChanged(t *testing.T) {
	for rule, wantErr := range map[string]bool{"ON DELETE CASCADE": false, "ON DELETE RESTRICT": true} {
		db := family(t, rule)
		user := live.Name()
		db.Do("CREATE USER "+user+"@'127.0.0.1'", "GRANT SELECT, INSERT, DELETE ON parent TO "+user+"@'127.0.0.1'")
		t.Cleanup(func() { db.Do("DROP USER " + user + "@'127.0.0.1'") })
		narrow := db.With(func(c *mysql.Config) {
			c.User = user
			c.Passwd = ""
		})

		for _, slice := range []mysqlsink.Slice{
			mysqlsink.All(),
			mysqlsink.Delete("DELETE FROM parent WHERE day = 1 LIMIT 5"),
		} {
			err := write(t, mysqlsink.Replace(narrow.DB, "parent", slice, nil), "id,day,code", "1,1,a")
			if (err != nil) != wantErr {
				t.Errorf("%s, %v gave %v", rule, slice, err)
			}
			wantChildren(t, db, "10,a")
		}
	}
}
