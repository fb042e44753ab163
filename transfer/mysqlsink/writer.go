package mysqlsink

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
)

// maxPrepared is enough for all the sizes that halving a statement makes.
const maxPrepared = 32

// A writer sends rows as prepared statements.
type writer struct {
	conn     session
	to       *plan
	prepared map[string]*sql.Stmt
	args     []any
}

func (w *writer) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := w.prepared[query]; ok {
		return statement, nil
	}
	if w.prepared == nil || len(w.prepared) == maxPrepared {
		w.closeStatements()
	}
	statement, err := w.conn.PrepareContext(ctx, query)
	if err == nil {
		w.prepared[query] = statement
	}
	return statement, err
}

func (w *writer) closeStatements() {
	for _, statement := range w.prepared {
		_ = statement.Close() // it fails only with the connection
	}
	w.prepared = map[string]*sql.Stmt{}
}

// exec runs a statement, and turns its warnings into an error.
func (w *writer) exec(ctx context.Context, query string, args []any) (changed int64, err error) {
	statement, err := w.prepare(ctx, query)
	if err != nil {
		return 0, err
	}
	result, err := statement.ExecContext(ctx, args...)
	if err != nil {
		return 0, err
	}
	changed, _ = result.RowsAffected() // this driver always knows
	return changed, w.conn.warned(ctx)
}

func (w *writer) insert(ctx context.Context, records []record, upsert bool) error {
	columns := w.to.columns
	tuple := ",(" + strings.Repeat(",?", len(columns))[1:] + ")"
	query := "INSERT INTO " + w.to.quoted + " (" + quotedNames(columns) + ") VALUES " + strings.Repeat(tuple, len(records))[1:]
	if upsert { // MariaDB lacks the newer form, with an alias
		query += " ON DUPLICATE KEY UPDATE " + each(columns, ", ", func(name string, _ *column) string { return name + " = VALUES(" + name + ")" })
	}
	w.args = w.args[:0]
	for _, r := range records {
		w.args = append(w.args, r.args...)
	}
	_, err := w.exec(ctx, query, w.args)
	return err
}

func (w *writer) update(ctx context.Context, records []record) (unmatched []record, err error) {
	others := slices.DeleteFunc(slices.Clone(w.to.columns), func(c *column) bool { return slices.Contains(w.to.key, c) })
	query := "UPDATE " + w.to.quoted + " SET " + each(others, ", ", func(name string, _ *column) string { return name + " = ?" }) + w.to.whereKey()
	for _, r := range records {
		changed, err := w.exec(ctx, query, append(w.to.args(others, r.row), w.to.args(w.to.key, r.row)...))
		if err == nil && changed == 0 { // which is also the count for a row that already had these values
			_, err = w.lookUp(ctx, "1", r.row)
		}
		if errors.Is(err, sql.ErrNoRows) {
			unmatched = append(unmatched, r)
		} else if err != nil {
			return nil, err
		}
	}
	return unmatched, nil
}

// lookUp returns a number from the row that has row's key.
func (w *writer) lookUp(ctx context.Context, expression string, row transfer.Row) (n int64, err error) {
	statement, err := w.prepare(ctx, "SELECT "+expression+" FROM "+w.to.quoted+w.to.whereKey()+" LIMIT 1")
	if err != nil {
		return 0, err
	}
	err = statement.QueryRowContext(ctx, w.to.args(w.to.key, row)...).Scan(&n)
	return n, err
}

func (p *plan) whereKey() string {
	return " WHERE " + each(p.key, " AND ", func(name string, c *column) string {
		if c.Base == "decimal" { // against a string, the server would compare doubles
			return fmt.Sprintf("%s = CAST(? AS DECIMAL(%d,%d))", name, c.Size, c.Scale)
		}
		return name + " = ?"
	})
}

func (p *plan) args(columns []*column, row transfer.Row) []any {
	args := make([]any, len(columns))
	for i, c := range columns {
		args[i] = c.arg(row[slices.Index(p.columns, c)])
	}
	return args
}

// arg returns a fitted value as database/sql takes it.
func (c *column) arg(v transfer.Value) any {
	switch {
	case v.IsNull():
		return nil
	case v.Kind() == transfer.KindInt:
		n, _ := v.Int64()
		return n
	case v.Kind() == transfer.KindFloat:
		f, _ := v.Float64()
		return f
	case c.Base == "bigint" || c.Base == "bit":
		n, _ := strconv.ParseUint(v.Text(), 10, 64)
		return n
	}
	return v.Text()
}

func each(columns []*column, separator string, term func(quoted string, c *column) string) string {
	terms := make([]string, len(columns))
	for i, c := range columns {
		terms[i] = term(sqlscan.Backtick(c.name), c)
	}
	return strings.Join(terms, separator)
}
