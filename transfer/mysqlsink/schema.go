package mysqlsink

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/hivebridge/hivebridge/internal/mysqlconn"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/table"
)

// Schema returns the columns of a table in order, for a source that has no names of its own.
// It leaves out generated and invisible columns. A TIME column has no kind.
func Schema(ctx context.Context, db *sql.DB, table string) (transfer.Schema, error) {
	return SchemaOf(ctx, db, table, nil)
}

// SchemaOf is [Schema] for the named columns, in that order. They may be invisible. With no names it is Schema.
func SchemaOf(ctx context.Context, db *sql.DB, tableName string, columns []string) (transfer.Schema, error) {
	var picked table.Columns
	err := mysqlconn.Use(ctx, db, mysqlconn.UntilDone, func(session *mysqlconn.Session) error {
		t, err := table.Describe(ctx, session, tableName)
		if err != nil {
			return err
		}
		if len(columns) == 0 {
			columns = visibleNames(t)
		}
		picked, err = t.Pick(columns)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("table %s: %w", tableName, err)
	}

	var schema transfer.Schema
	for _, column := range picked {
		schema = append(schema, column.Schema())
	}
	return schema, nil
}

func visibleNames(t *table.Table) []string {
	var names []string
	for _, column := range t.Columns {
		if !column.Generated && !column.Invisible {
			names = append(names, column.Name)
		}
	}
	return names
}

// ParseColumns reads a list of columns as SQL writes it, such as "id, `order`", for [Options.Columns].
func ParseColumns(list string) ([]string, error) { return sqlscan.Names(list, ",") }
