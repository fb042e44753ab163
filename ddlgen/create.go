package ddlgen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
)

// Hive runs a statement and returns all of its rows. A *hs2.Session is one.
type Hive interface {
	QueryAll(ctx context.Context, sql string) ([]transfer.Row, error)
}

// Exists reports whether Hive has "table" or "database.table".
func Exists(ctx context.Context, hive Hive, table string) (bool, error) {
	database, name, err := sqlscan.Table(table)
	if err != nil {
		return false, err
	}
	if database == "" {
		return listed(ctx, hive, "SHOW TABLES", name)
	}
	if found, err := hasDatabase(ctx, hive, database); !found {
		return false, err
	}
	return listed(ctx, hive, "SHOW TABLES IN "+sqlscan.Backtick(database), name)
}

func hasDatabase(ctx context.Context, hive Hive, database string) (bool, error) {
	if database == "" {
		return true, nil
	}
	return listed(ctx, hive, "SHOW DATABASES", database)
}

func listed(ctx context.Context, hive Hive, show, name string) (bool, error) {
	rows, err := hive.QueryAll(ctx, show+" LIKE "+hivesql.Quote(strings.ToLower(name)))
	// The name was a pattern, and Spark puts the database before it.
	return slices.ContainsFunc(rows, func(row transfer.Row) bool { return strings.EqualFold(row[min(1, len(row)-1)].Text(), name) }), err
}

// SetName sets Database and Name from "table" or "database.table".
func (t *Table) SetName(name string) (err error) {
	t.Database, t.Name, err = sqlscan.Table(name)
	return err
}

// Create creates the table, and its database if that is missing.
func (t *Table) Create(ctx context.Context, hive Hive) error {
	create, err := t.SQL()
	if err != nil {
		return err
	}
	// Asking first spares a user who may create tables but not databases.
	if found, err := hasDatabase(ctx, hive, t.Database); err != nil {
		return err
	} else if !found {
		if _, err := hive.QueryAll(ctx, "CREATE DATABASE IF NOT EXISTS "+sqlscan.Backtick(t.Database)); err != nil {
			return fmt.Errorf("creating database %s: %w", t.Database, err)
		}
	}
	if _, err := hive.QueryAll(ctx, create); err != nil {
		return fmt.Errorf("creating table %s: %w", t.Name, err)
	}
	return nil
}
