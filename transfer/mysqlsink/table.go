package mysqlsink

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/internal/mysqltype"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
)

// A table is what the server says of the target.
type table struct {
	quoted        string
	database      string
	name, engine  string
	transactional bool
	columns       []*column
	unique        []index
}

type column struct {
	name, declared string
	mysqltype.Type
	collation                                      string
	nullable, hasDefault, autoIncrement, generated bool
}

type index struct {
	name    string
	columns []*column
	partial bool // it covers a prefix or an expression, so it can equate values that differ
}

func (s session) describe(ctx context.Context, name string) (*table, error) {
	database, name, err := sqlscan.Table(name)
	if err != nil {
		return nil, err
	}
	t := &table{quoted: sqlscan.Backtick(database, name), name: name}
	columns, err := s.show(ctx, "SHOW FULL COLUMNS FROM "+t.quoted)
	if err != nil {
		return nil, err
	}
	for _, c := range columns {
		extra := strings.ToLower(c["Extra"].String)
		t.columns = append(t.columns, &column{
			name: c["Field"].String, declared: c["Type"].String, Type: mysqltype.Parse(c["Type"].String), collation: c["Collation"].String,
			nullable: c["Null"].String == "YES", hasDefault: c["Default"].Valid, autoIncrement: strings.Contains(extra, "auto_increment"),
			generated: strings.Contains(extra, "virtual") || strings.Contains(extra, "stored") || strings.Contains(extra, "persistent"),
		})
	}
	parts, err := s.show(ctx, "SHOW INDEX FROM "+t.quoted+" WHERE Non_unique = 0")
	if err != nil {
		return nil, err
	}
	for _, p := range parts {
		if p["Seq_in_index"].String == "1" {
			t.unique = append(t.unique, index{name: p["Key_name"].String})
		}
		last := &t.unique[len(t.unique)-1]
		if c, err := t.column(p["Column_name"].String); err != nil || p["Sub_part"].Valid {
			last.partial = true
		} else {
			last.columns = append(last.columns, c)
		}
	}
	err = s.QueryRowContext(ctx, `SELECT t.TABLE_SCHEMA, COALESCE(t.ENGINE, 'a view'), COALESCE(e.TRANSACTIONS = 'YES', 0)
		FROM information_schema.TABLES t LEFT JOIN information_schema.ENGINES e ON e.ENGINE = t.ENGINE
		WHERE t.TABLE_SCHEMA = COALESCE(NULLIF(?, ''), DATABASE()) AND t.TABLE_NAME = ?`, database, name).Scan(&t.database, &t.engine, &t.transactional)
	if err != nil {
		return nil, fmt.Errorf("finding its engine: %w", err)
	}
	return t, nil
}

func (t *table) column(name string) (*column, error) {
	if i := slices.IndexFunc(t.columns, func(c *column) bool { return strings.EqualFold(c.name, name) }); i >= 0 {
		return t.columns[i], nil
	}
	return nil, fmt.Errorf("there is no column %q among %s", name, quotedNames(t.columns))
}

// pick finds columns that a statement can write.
func (t *table) pick(names []string) ([]*column, error) {
	var picked []*column
	for _, name := range names {
		c, err := t.column(name)
		switch {
		case err != nil:
			return nil, err
		case slices.Contains(picked, c):
			return nil, fmt.Errorf("column %s is named twice", c.name)
		case c.generated:
			return nil, fmt.Errorf("column %s is generated, and cannot be written", c.name)
		}
		picked = append(picked, c)
	}
	return picked, nil
}

// checkFilled refuses an insert that leaves out a column which the server cannot fill.
func (t *table) checkFilled(written []*column) error {
	for _, c := range t.columns {
		if !c.nullable && !c.hasDefault && !c.autoIncrement && !c.generated && !slices.Contains(written, c) {
			return fmt.Errorf("column %s is NOT NULL and has no default, but gets no value", c.name)
		}
	}
	return nil
}

func quotedNames(columns []*column) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = sqlscan.Backtick(c.name)
	}
	return strings.Join(names, ", ")
}

// Schema returns the columns of a table that can be written, in order, for a source that has no names of its own.
// A TIME column has no kind.
func Schema(ctx context.Context, db *sql.DB, table string) (transfer.Schema, error) {
	var schema transfer.Schema
	err := borrow(ctx, db, func(s session) error {
		t, err := s.describe(ctx, table)
		if err != nil {
			return fmt.Errorf("table %s: %w", table, err)
		}
		for _, c := range t.columns {
			if !c.generated {
				schema = append(schema, c.schema())
			}
		}
		return nil
	})
	return schema, err
}

func (c *column) schema() transfer.Column {
	s := transfer.Column{Name: c.name, Kind: transfer.KindString}
	switch {
	case c.Base == "decimal":
		s.Kind, s.Precision, s.Scale = transfer.KindDecimal, c.Size, c.Scale
	case c.Base == "bit" || c.Base == "bigint" && c.Unsigned:
		s.Kind = transfer.KindDecimal
	case c.IntegerBits() > 0 || c.Base == "year":
		s.Kind = transfer.KindInt
	case c.Base == "float" || c.Base == "double":
		s.Kind = transfer.KindFloat
	case c.Base == "date":
		s.Kind = transfer.KindDate
	case c.Base == "datetime" || c.Base == "timestamp":
		s.Kind = transfer.KindTimestamp
	case c.IsBinary():
		s.Kind = transfer.KindBytes
	case c.Base == "time":
		s.Kind = transfer.KindNull
	}
	return s
}

// ParseColumns reads a list of columns as SQL writes it, such as "id, `order`", for [Options.Columns].
func ParseColumns(list string) ([]string, error) { return sqlscan.Names(list, ",") }
