package ddlgen

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"path"
	"strings"

	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/mysqlconn"
	"github.com/hivebridge/hivebridge/transfer"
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

const (
	tableQuery = `SELECT IF(TABLE_TYPE = 'VIEW', '', TABLE_COMMENT) AS comment FROM information_schema.TABLES
		WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?`
	columnsQuery = `SELECT COLUMN_NAME, COLUMN_TYPE, COLUMN_COMMENT FROM information_schema.COLUMNS
		WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION`
	listQuery = `SELECT TABLE_NAME FROM information_schema.TABLES
		WHERE TABLE_SCHEMA = ? AND TABLE_TYPE NOT IN ('VIEW', 'SEQUENCE') ORDER BY TABLE_NAME`
)

// ReadMySQL reads the definition of a table or view. If there is none, the error wraps transfer.ErrNoTable.
func ReadMySQL(ctx context.Context, db *sql.DB, database, table string) (*MySQLTable, error) {
	var tables, columns []mysqlconn.Row
	err := mysqlconn.Use(ctx, db, mysqlconn.UntilDone, func(session *mysqlconn.Session) (err error) {
		tables, err = session.Query(ctx, tableQuery, database, table)
		if err != nil {
			return err
		}
		columns, err = session.Query(ctx, columnsQuery, database, table)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading %s.%s from MySQL: %w", database, table, err)
	}
	if len(tables) == 0 {
		return nil, errkind.Errorf(transfer.ErrNoTable,
			"MySQL has no table %s.%s that this user may see", database, table)
	}

	t := &MySQLTable{Database: database, Name: table, Comment: tables[0].Text("comment")}
	for _, column := range columns {
		t.Columns = append(t.Columns, MySQLColumn{
			Name:    column.Text("COLUMN_NAME"),
			Type:    column.Text("COLUMN_TYPE"),
			Comment: column.Text("COLUMN_COMMENT"),
		})
	}
	return t, nil
}

// ListMySQL returns the names of a database's tables, less its views, in order. It is an error if there are none.
func ListMySQL(ctx context.Context, db *sql.DB, database string, filter *Filter) ([]string, error) {
	filter = cmp.Or(filter, &Filter{})
	var names []string
	err := mysqlconn.Use(ctx, db, mysqlconn.UntilDone, func(session *mysqlconn.Session) error {
		tables, err := session.Query(ctx, listQuery, database)
		if err != nil {
			return err
		}
		for _, table := range tables {
			name := table.Text("TABLE_NAME")
			chosen, err := filter.chooses(name)
			if err != nil {
				return err
			}
			if chosen {
				names = append(names, name)
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("listing %s in MySQL: %w", database, err)
	}
	if len(names) == 0 {
		return nil, errkind.Errorf(transfer.ErrNoTable, "MySQL has no database %s, or no table in it matches", database)
	}
	return names, nil
}

func (f *Filter) chooses(name string) (bool, error) {
	included, includeErr := matchesAny(f.Include, name)
	excluded, excludeErr := matchesAny(f.Exclude, name)
	return (included || len(f.Include) == 0) && !excluded, cmp.Or(includeErr, excludeErr)
}

func matchesAny(patterns []string, name string) (bool, error) {
	for _, pattern := range patterns {
		matches, err := path.Match(strings.ToLower(pattern), strings.ToLower(name))
		if err != nil {
			return false, fmt.Errorf("%q: %w", pattern, err)
		}
		if matches {
			return true, nil
		}
	}
	return false, nil
}
