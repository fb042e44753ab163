package cascade

import (
	"context"
	"fmt"
	"slices"

	"github.com/hivebridge/hivebridge/internal/mysqlconn"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/table"
)

// UpdateGuard notices when an update changes a column that a child refers to. The zero guard notices nothing.
type UpdateGuard struct {
	session *mysqlconn.Session
	layout  *table.Layout
	actions []action
}

// NewUpdateGuard returns the guard for statements that find rows by the layout's key, and can change those columns.
func NewUpdateGuard(
	ctx context.Context, session *mysqlconn.Session, layout *table.Layout, assigned table.Columns,
) (UpdateGuard, error) {
	mayChange := func(name string) bool {
		column := layout.Columns.Find(name)
		return column != nil && (column.Generated || column.AutoUpdated || slices.Contains(assigned, column))
	}
	matters := func(c *constraint) bool {
		return c.parent.is(layout.Table) && slices.ContainsFunc(c.parent.columns, mayChange)
	}

	actions, err := readActions(ctx, session, layout.Name, onUpdate, matters)
	return UpdateGuard{session: session, layout: layout, actions: actions}, err
}

// IsIdle reports whether no foreign key can act, so that the guard need not be asked.
func (g UpdateGuard) IsIdle() bool { return len(g.actions) == 0 }

// Watch runs update, which writes those rows. It fails if a child has changed, and the caller must then roll back.
func (g UpdateGuard) Watch(ctx context.Context, rows []transfer.Row, update func() error) error {
	var keys []any
	for _, row := range rows {
		keys = append(keys, g.layout.Args(g.layout.Key, row)...)
	}
	where := " FROM " + g.layout.Quoted() + " AS parent WHERE " + g.layout.Key.In(len(rows))

	// While we hold the parents' locks, nobody can give them a child.
	if _, err := g.session.Number(ctx, "SELECT COUNT(*)"+where+" FOR UPDATE", keys...); err != nil {
		return err
	}
	before := make([]map[string]bool, len(g.actions))
	for i, a := range g.actions {
		var err error
		before[i], err = g.readParents(ctx, a, where+" AND "+a.hasChild(), keys)
		if err != nil {
			return err
		}
	}

	if err := update(); err != nil {
		return err
	}
	for i, a := range g.actions {
		if err := g.checkUnchanged(ctx, a, before[i], where, keys); err != nil {
			return err
		}
	}
	return nil
}

func (g UpdateGuard) checkUnchanged(
	ctx context.Context, a action, before map[string]bool, where string, keys []any,
) error {
	if len(before) == 0 {
		return nil
	}
	// A value that was changed and changed back has lost its children under SET NULL.
	// Within one table, though, the update itself may give a child another parent.
	if !a.child.is(g.layout.Table) {
		where += " AND " + a.hasChild()
	}
	after, err := g.readParents(ctx, a, where, keys)
	if err != nil {
		return err
	}
	for parent := range before {
		if !after[parent] {
			return a.errWouldChange()
		}
	}
	return nil
}

// readParents returns a set of rows, each as the bytes of its key and of the columns that children refer to.
func (g UpdateGuard) readParents(ctx context.Context, a action, where string, keys []any) (map[string]bool, error) {
	bytesOf := func(column string) string { return "CAST(" + column + " AS BINARY)" }
	// The key is taken as its collation sees it, since an upsert may spell it anew.
	key := g.layout.Key.Join(", ", func(c *table.Column) string {
		if c.IsText() {
			return "WEIGHT_STRING(RTRIM(" + c.Quoted() + "))"
		}
		return bytesOf(c.Quoted())
	})
	rows, err := g.session.Query(ctx, "SELECT "+key+", "+a.parent.join(", ", bytesOf)+where+" FOR UPDATE", keys...)
	if err != nil {
		return nil, a.errCannotTell(err)
	}

	parents := map[string]bool{}
	for _, row := range rows {
		parents[fmt.Sprintf("%#v", row.Cells)] = true
	}
	return parents, nil
}

// hasChild returns the condition that some row refers to the row called parent.
func (a action) hasChild() string {
	query := "SELECT 1 FROM " + a.child.quoted() + " AS child WHERE TRUE"
	for i, column := range a.child.columns {
		query += " AND child." + sqlscan.Backtick(column) + " = parent." + sqlscan.Backtick(a.parent.columns[i])
	}
	return "EXISTS (" + query + " LOCK IN SHARE MODE)"
}
