package mysqlsink

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/hivebridge/hivebridge/internal/deadline"
)

const cleanupTimeout = 5 * time.Second

// A session is a borrowed connection, set so that the server reports every loss that it knows of.
type session struct{ *sql.Conn }

// borrow runs fn in a session. The connection goes back to the pool as it was, or not at all.
func borrow(ctx context.Context, db *sql.DB, fn func(session) error) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return fmt.Errorf("connecting to MySQL: %w", cmp.Or(deadline.Err(ctx), err))
	}
	restored := false
	defer func() {
		if !restored {
			_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // which closes it, and so rolls back
		}
		_ = conn.Close()
	}()
	var modes, client, results, collation string
	var notes int
	err = conn.QueryRowContext(ctx, "SELECT @@sql_mode, @@sql_notes, @@character_set_client, "+
		"COALESCE(@@character_set_results, 'NULL'), @@collation_connection").Scan(&modes, &notes, &client, &results, &collation)
	if err != nil {
		return err
	}
	// All of these are names that the server gave, so they need no escaping.
	const set = "SET SESSION sql_mode = '%s', sql_notes = %d, character_set_client = %s, character_set_results = %s, collation_connection = '%s'"
	strict := slices.DeleteFunc(strings.Split(modes+",STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO", ","), func(m string) bool {
		return m == "" || m == "EMPTY_STRING_IS_NULL"
	})
	wide := collation
	if !strings.HasPrefix(wide, "utf8mb4_") {
		wide = "utf8mb4_general_ci"
	}
	if _, err := conn.ExecContext(ctx, fmt.Sprintf(set, strings.Join(strict, ","), 1, "utf8mb4", "utf8mb4", wide)); err != nil {
		return err
	}
	err = fn(session{conn})
	if ctx.Err() == nil {
		cleanup, cancel := context.WithTimeout(ctx, cleanupTimeout)
		defer cancel()
		restored = session{conn}.exec(cleanup, "ROLLBACK", fmt.Sprintf(set, modes, notes, client, results, collation)) == nil
	}
	return err
}

func (s session) exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := s.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// A warning is a statement that the server accepted with a remark.
type warning struct{ *mysql.MySQLError }

func (w warning) Unwrap() error { return w.MySQLError }

// These are about the statement's wording or the binary log, and say nothing of the data.
var harmlessWarnings = []uint16{1287, 1592, 1681, 3719, 3778}

// warned returns the first warning or note of the last statement.
func (s session) warned(ctx context.Context) error {
	var count int
	if err := s.QueryRowContext(ctx, "SHOW COUNT(*) WARNINGS").Scan(&count); err != nil || count == 0 {
		return err
	}
	listed, err := s.show(ctx, "SHOW WARNINGS")
	if err != nil {
		return err
	}
	for _, w := range listed {
		var code uint16
		if _, _ = fmt.Sscan(w["Code"].String, &code); !slices.Contains(harmlessWarnings, code) {
			return warning{&mysql.MySQLError{Number: code, Message: w["Message"].String}}
		}
	}
	if len(listed) < count {
		return warning{&mysql.MySQLError{Message: "the server gave warnings, and max_error_count hides them"}}
	}
	return nil
}

// show returns each row by column name, since the columns of SHOW differ between servers.
func (s session) show(ctx context.Context, query string) ([]map[string]sql.NullString, error) {
	rows, err := s.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	var all []map[string]sql.NullString
	for rows.Next() {
		cells, targets := make([]sql.NullString, len(names)), make([]any, len(names))
		for i := range cells {
			targets[i] = &cells[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		row := map[string]sql.NullString{}
		for i, name := range names {
			row[name] = cells[i]
		}
		all = append(all, row)
	}
	return all, rows.Err()
}
