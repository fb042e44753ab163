package ddlgen

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"path"
	"strings"
)

// MySQLTable is the definition of a MySQL or MariaDB table.
type MySQLTable struct {
	Database, Name, Comment string
	Columns                 []MySQLColumn
}

// MySQLColumn is a column, with its type as MySQL prints it: "int unsigned" or "decimal(10,2)".
type MySQLColumn struct{ Name, Type, Comment string }

// Filter chooses tables by patterns such as "order_*", in any letter case. Nil chooses all.
type Filter struct {
	// Include, if not empty, keeps only the tables that match one of these.
	Include []string
	// Exclude leaves out the tables that match one of these.
	Exclude []string
}

// ReadMySQL reads the definition of a table or view.
func ReadMySQL(ctx context.Context, db *sql.DB, database, table string) (*MySQLTable, error) {
	t := &MySQLTable{Database: database, Name: table}
	err := db.QueryRowContext(ctx, `SELECT IF(TABLE_TYPE = 'VIEW', '', TABLE_COMMENT) FROM information_schema.TABLES
		WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?`, database, table).Scan(&t.Comment)
	if err == sql.ErrNoRows {
		return nil, fmt.Errorf("MySQL has no table %s.%s that this user may see", database, table)
	}
	if err == nil {
		err = eachRow(ctx, db, `SELECT COLUMN_NAME, COLUMN_TYPE, COLUMN_COMMENT FROM information_schema.COLUMNS
			WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION`, []any{database, table}, func(rows *sql.Rows) error {
			t.Columns = append(t.Columns, MySQLColumn{})
			c := &t.Columns[len(t.Columns)-1]
			return rows.Scan(&c.Name, &c.Type, &c.Comment)
		})
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s.%s from MySQL: %w", database, table, err)
	}
	return t, nil
}

// ListMySQL returns the names of a database's tables, less its views, in order. It is an error if there are none.
func ListMySQL(ctx context.Context, db *sql.DB, database string, filter *Filter) ([]string, error) {
	filter = cmp.Or(filter, &Filter{})
	var names []string
	err := eachRow(ctx, db, `SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_TYPE NOT IN ('VIEW', 'SEQUENCE')
		ORDER BY TABLE_NAME`, []any{database}, func(rows *sql.Rows) error {
		var name string
		err := rows.Scan(&name)
		included, includeErr := matches(filter.Include, name)
		excluded, excludeErr := matches(filter.Exclude, name)
		if (included || len(filter.Include) == 0) && !excluded {
			names = append(names, name)
		}
		return cmp.Or(err, includeErr, excludeErr)
	})
	if err != nil {
		return nil, fmt.Errorf("listing %s in MySQL: %w", database, err)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("MySQL has no database %s, or no table in it matches", database)
	}
	return names, nil
}

func matches(patterns []string, name string) (bool, error) {
	for _, pattern := range patterns {
		if ok, err := path.Match(strings.ToLower(pattern), strings.ToLower(name)); err != nil {
			return false, fmt.Errorf("%q: %w", pattern, err)
		} else if ok {
			return true, nil
		}
	}
	return false, nil
}

func eachRow(ctx context.Context, db *sql.DB, query string, args []any, scan func(*sql.Rows) error) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
