package mysqlconn

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"
)

// Row is a row of a small result, as text.
type Row struct {
	Cells []sql.NullString
	names []string
}

// Cell finds a column by name, since the columns of SHOW differ between servers. One that is absent is NULL.
func (r Row) Cell(name string) sql.NullString {
	i := slices.IndexFunc(r.names, func(column string) bool { return strings.EqualFold(column, name) })
	if i < 0 {
		return sql.NullString{}
	}
	return r.Cells[i]
}

// Text is [Row.Cell] with "" for NULL.
func (r Row) Text(name string) string { return r.Cell(name).String }

// Query returns a whole result.
func (s *Session) Query(ctx context.Context, query string, args ...any) ([]Row, error) {
	result, err := s.start(ctx, query, args)
	if err != nil {
		return nil, err
	}
	defer result.Close()

	names, err := result.Columns()
	if err != nil {
		return nil, err
	}
	// The DSN's columnsWithAlias puts the table's name in front.
	names = slices.Clone(names)
	for i, name := range names {
		names[i] = name[strings.LastIndex(name, ".")+1:]
	}

	var rows []Row
	targets := make([]any, len(names))
	for result.Next() {
		row := Row{Cells: make([]sql.NullString, len(names)), names: names}
		for i := range row.Cells {
			targets[i] = &row.Cells[i]
		}
		if err := result.Scan(targets...); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, result.Err()
}

// start prepares only a query that has arguments, since preparing SHOW WARNINGS would clear the warnings.
func (s *Session) start(ctx context.Context, query string, args []any) (*sql.Rows, error) {
	if len(args) == 0 {
		return s.conn.QueryContext(ctx, query)
	}
	statement, err := s.Prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

// Number returns the first value of a result. It is 0 for NULL, and the error is sql.ErrNoRows if there is no row.
func (s *Session) Number(ctx context.Context, query string, args ...any) (int64, error) {
	rows, err := s.Query(ctx, query, args...)
	if err != nil {
		return 0, err
	}
	if len(rows) == 0 {
		return 0, sql.ErrNoRows
	}
	first := rows[0].Cells[0]
	if !first.Valid {
		return 0, nil
	}
	return strconv.ParseInt(first.String, 10, 64)
}
