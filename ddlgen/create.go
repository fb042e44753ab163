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
		return isListed(ctx, hive, "SHOW TABLES", name)
	}

	found, err := hasDatabase(ctx, hive, database)
	if !found {
		return false, err
	}
	return isListed(ctx, hive, "SHOW TABLES IN "+sqlscan.Backtick(database), name)
}

func hasDatabase(ctx context.Context, hive Hive, database string) (bool, error) {
	if database == "" {
		return true, nil // the current one
	}
	return isListed(ctx, hive, "SHOW DATABASES", database)
}

// isListed reports whether a SHOW statement lists name.
func isListed(ctx context.Context, hive Hive, show, name string) (bool, error) {
	rows, err := hive.QueryAll(ctx, show+" LIKE "+hivesql.Quote(strings.ToLower(name)))

	// LIKE takes the name as a pattern, so other names may have matched.
	found := slices.ContainsFunc(rows, func(row transfer.Row) bool {
		listed := row[0]
		if len(row) > 1 {
			listed = row[1] // Spark puts the database first
		}
		return strings.EqualFold(listed.Text(), name)
	})
	return found, err
}

// Create creates the table, and its database if that is missing.
func (t *Table) Create(ctx context.Context, hive Hive) error {
	create, err := t.SQL()
	if err != nil {
		return err
	}

	// Asking first spares a user who may create tables but not databases.
	found, err := hasDatabase(ctx, hive, t.Database)
	if err != nil {
		return err
	}
	if !found {
		createDatabase := "CREATE DATABASE IF NOT EXISTS " + sqlscan.Backtick(t.Database)
		if _, err := hive.QueryAll(ctx, createDatabase); err != nil {
			return fmt.Errorf("creating database %s: %w", t.Database, err)
		}
	}

	if _, err := hive.QueryAll(ctx, create); err != nil {
		return fmt.Errorf("creating table %s: %w", t.Name, err)
	}
	return nil
}
