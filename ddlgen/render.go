package ddlgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// SQL returns the CREATE TABLE statement, without a semicolon, or all that is wrong with the table.
func (t *Table) SQL() (string, error) {
	sql, err := t.render()
	if err != nil {
		return "", fmt.Errorf("table %s: %w", t.Name, err)
	}
	return sql, nil
}

func (t *Table) quotedName() string {
	return sqlscan.Backtick(strings.ToLower(t.Database), strings.ToLower(t.Name))
}

func (t *Table) render() (string, error) {
	if err := t.check(); err != nil {
		return "", err
	}
	head := "CREATE " + [...]string{External: "EXTERNAL ", Temporary: "TEMPORARY "}[t.Kind] + "TABLE "
	if t.IfNotExists {
		head += "IF NOT EXISTS "
	}
	lines := []string{head + t.quotedName()}
	add := func(present bool, line string) {
		if present {
			lines = append(lines, line)
		}
	}
	if len(t.Columns) > 0 {
		lines[0] += " " + columnList(t.Columns)
	}
	if t.Like != "" {
		other, err := hivesql.QuoteTable(t.Like)
		if err != nil {
			return "", err
		}
		lines[0] += " LIKE " + other
	}
	add(t.Comment != "", "COMMENT "+hivesql.Quote(t.Comment))
	add(len(t.PartitionedBy) > 0, "PARTITIONED BY "+columnList(t.PartitionedBy))
	if t.Buckets != nil {
		lines = append(lines, t.Buckets.sql())
	}
	if t.Skew != nil {
		lines = append(lines, t.Skew.sql())
	}
	storage := t.StoredAs
	if t.Text != nil {
		format, err := t.Text.SQL()
		if err != nil {
			return "", err
		}
		lines, storage = append(lines, format), TextFile
	}
	add(t.SerDe != "", "ROW FORMAT SERDE "+hivesql.Quote(t.SerDe))
	add(t.Handler != "", "STORED BY "+hivesql.Quote(t.Handler))
	add(len(t.SerDeProperties) > 0, "WITH SERDEPROPERTIES "+propertyList(t.SerDeProperties))
	add(storage != "", "STORED AS "+string(storage))
	add(t.Location != "", "LOCATION "+hivesql.Quote(t.Location))
	add(len(t.Properties) > 0, "TBLPROPERTIES "+propertyList(t.Properties))
	add(t.AsSelect != "", "AS "+strings.TrimRight(t.AsSelect, "; \t\r\n"))
	return strings.Join(lines, "\n"), nil
}

func block(items []string) string { return "(\n  " + strings.Join(items, ",\n  ") + "\n)" }

func list[T string | Order | []string](items []T, render func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = render(item)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func quotedColumn(name string) string { return sqlscan.Backtick(strings.ToLower(name)) }

// columnSQL takes a column that has been checked.
func columnSQL(c hivesql.Column) string {
	typ, _ := c.Type.SQL()
	if c.Comment == "" {
		return quotedColumn(c.Name) + " " + typ
	}
	return quotedColumn(c.Name) + " " + typ + " COMMENT " + hivesql.Quote(c.Comment)
}

func columnList(columns []hivesql.Column) string {
	items := make([]string, len(columns))
	for i, c := range columns {
		items[i] = columnSQL(c)
	}
	return block(items)
}

func propertyList(properties map[string]string) string {
	var items []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		items = append(items, hivesql.Quote(key)+" = "+hivesql.Quote(properties[key]))
	}
	return block(items)
}

func (b *Buckets) sql() string {
	clause := "CLUSTERED BY " + list(b.Columns, quotedColumn)
	if len(b.SortedBy) > 0 {
		clause += " SORTED BY " + list(b.SortedBy, func(o Order) string {
			if o.Descending {
				return quotedColumn(o.Column) + " DESC"
			}
			return quotedColumn(o.Column) + " ASC"
		})
	}
	return fmt.Sprintf("%s INTO %d BUCKETS", clause, b.Count)
}

func (s *Skew) sql() string {
	clause := "SKEWED BY " + list(s.Columns, quotedColumn) + " ON " + list(s.Values, func(values []string) string {
		if len(values) == 1 {
			return hivesql.Quote(values[0])
		}
		return list(values, hivesql.Quote)
	})
	if s.AsDirectories {
		clause += " STORED AS DIRECTORIES"
	}
	return clause
}
