// Package cascade keeps the actions of foreign keys from changing rows that a run was not asked to change.
//
// It looks only at the children of the rows that change. If no child is touched, no action reaches any further.
package cascade

import (
	"context"
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/internal/mysqlconn"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/fault"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/table"
)

// A constraint is a foreign key.
type constraint struct {
	name   string
	child  side
	parent side
}

// A side is the table and columns at one end of a foreign key.
type side struct {
	database string
	table    string
	columns  []string
}

func (s side) quoted() string { return sqlscan.Backtick(s.database, s.table) }

func (s side) is(t *table.Table) bool {
	return strings.EqualFold(s.database, t.Database) && strings.EqualFold(s.table, t.Name)
}

func (s side) join(separator string, term func(quotedColumn string) string) string {
	var terms []string
	for _, column := range s.columns {
		terms = append(terms, term(sqlscan.Backtick(column)))
	}
	return strings.Join(terms, separator)
}

func (s side) list() string { return s.join(", ", func(column string) string { return column }) }

// The events of a foreign key, as information_schema names their rules.
const (
	onDelete = "DELETE"
	onUpdate = "UPDATE"
)

const columnsQuery = `SELECT CONSTRAINT_NAME, TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, ORDINAL_POSITION,
		REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME
	FROM information_schema.KEY_COLUMN_USAGE
	WHERE REFERENCED_TABLE_NAME IS NOT NULL AND (? = '' OR REFERENCED_TABLE_NAME = ?)
	ORDER BY TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, ORDINAL_POSITION`

// readConstraints returns the foreign keys that this user can see, to tables of that name. "" stands for any name.
func readConstraints(ctx context.Context, session *mysqlconn.Session, parent string) ([]*constraint, error) {
	rows, err := session.Query(ctx, columnsQuery, parent, parent)
	if err != nil {
		return nil, fmt.Errorf("listing foreign keys: %w", err)
	}

	var found []*constraint
	for _, row := range rows {
		if row.Text("ORDINAL_POSITION") == "1" || found == nil {
			found = append(found, &constraint{
				name:   row.Text("CONSTRAINT_NAME"),
				child:  side{database: row.Text("TABLE_SCHEMA"), table: row.Text("TABLE_NAME")},
				parent: side{database: row.Text("REFERENCED_TABLE_SCHEMA"), table: row.Text("REFERENCED_TABLE_NAME")},
			})
		}
		c := found[len(found)-1]
		c.child.columns = append(c.child.columns, row.Text("COLUMN_NAME"))
		c.parent.columns = append(c.parent.columns, row.Text("REFERENCED_COLUMN_NAME"))
	}
	return found, nil
}

const rulesQuery = `SELECT DELETE_RULE, UPDATE_RULE FROM information_schema.REFERENTIAL_CONSTRAINTS
	WHERE CONSTRAINT_SCHEMA = ? AND TABLE_NAME = ? AND CONSTRAINT_NAME = ?`

// An action is a foreign key that changes the children on some event.
type action struct {
	*constraint
	rule string // such as "ON DELETE CASCADE"
}

// readActions returns the actions of the foreign keys that matter.
func readActions(
	ctx context.Context, session *mysqlconn.Session, parent, event string, matters func(*constraint) bool,
) ([]action, error) {
	constraints, err := readConstraints(ctx, session, parent)
	if err != nil {
		return nil, err
	}

	var actions []action
	for _, c := range constraints {
		if !matters(c) {
			continue
		}
		rules, err := session.Query(ctx, rulesQuery, c.child.database, c.child.table, c.name)
		if err != nil {
			return nil, fmt.Errorf("reading foreign key %s: %w", c.name, err)
		}

		rule := "a rule that this user may not see" // MariaDB hides it from those who may only read the child
		if len(rules) > 0 {
			rule = rules[0].Text(event + "_RULE")
		}
		if rule != "RESTRICT" && rule != "NO ACTION" {
			actions = append(actions, action{constraint: c, rule: "ON " + event + " " + rule})
		}
	}
	return actions, nil
}

const hint = "the AllowCascade option accepts that"

func (a action) errWouldChange() error {
	return fmt.Errorf("foreign key %s (%s) would change rows of %s that this run does not write: %s",
		a.name, a.rule, a.child.quoted(), hint)
}

// errCannotTell explains a lack of the privilege to read the children. Any other error, or nil, passes through.
func (a action) errCannotTell(err error) error {
	if code := fault.Code(err); code != fault.TableAccessDenied && code != fault.ColumnAccessDenied {
		return err
	}
	return fmt.Errorf("foreign key %s (%s) might change rows of %s, which this user may not read (%w): %s",
		a.name, a.rule, a.child.quoted(), err, hint)
}
