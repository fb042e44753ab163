package ddlgen

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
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

	head, err := t.createClause()
	if err != nil {
		return "", err
	}
	storage, err := t.storageClauses()
	if err != nil {
		return "", err
	}

	// Hive takes the clauses only in this order.
	clauses := []string{head}
	if t.Comment != "" {
		clauses = append(clauses, "COMMENT "+hivesql.Quote(t.Comment))
	}
	if len(t.PartitionedBy) > 0 {
		clauses = append(clauses, "PARTITIONED BY "+columnList(t.PartitionedBy))
	}
	if t.Buckets != nil {
		clauses = append(clauses, t.Buckets.sql())
	}
	if t.Skew != nil {
		clauses = append(clauses, t.Skew.sql())
	}
	clauses = append(clauses, storage...)
	if t.Location != "" {
		clauses = append(clauses, "LOCATION "+hivesql.Quote(t.Location))
	}
	if properties := t.properties(); len(properties) > 0 {
		clauses = append(clauses, "TBLPROPERTIES "+propertyList(properties))
	}
	if t.AsSelect != "" {
		clauses = append(clauses, "AS "+strings.TrimRight(t.AsSelect, "; \t\r\n"))
	}
	return strings.Join(clauses, "\n"), nil
}

// purgeProperty makes DROP delete the data of an external table. A server can make that its default.
const purgeProperty = "external.table.purge"

// properties returns the table's own, and those that its kind and its text format need.
func (t *Table) properties() map[string]string {
	properties := map[string]string{}
	if t.Kind == External {
		properties[purgeProperty] = "false"
	}
	maps.Copy(properties, t.Properties)
	if t.Text != nil && t.Text.HeaderLines > 0 {
		properties["skip.header.line.count"] = strconv.Itoa(t.Text.HeaderLines)
	}
	if t.Text != nil && t.Text.FooterLines > 0 {
		properties["skip.footer.line.count"] = strconv.Itoa(t.Text.FooterLines)
	}
	return properties
}

// createClause returns the statement up to the end of its columns, or of its LIKE.
func (t *Table) createClause() (string, error) {
	clause := "CREATE "
	switch t.Kind {
	case External:
		clause += "EXTERNAL "
	case Temporary:
		clause += "TEMPORARY "
	}
	clause += "TABLE "
	if t.IfNotExists {
		clause += "IF NOT EXISTS "
	}
	clause += t.quotedName()

	if len(t.Columns) > 0 {
		clause += " " + columnList(t.Columns)
	}
	if t.Like != "" {
		other, err := hivesql.QuoteTable(t.Like)
		if err != nil {
			return "", err
		}
		clause += " LIKE " + other
	}
	return clause, nil
}

// storageClauses returns the clauses that say how rows are stored.
func (t *Table) storageClauses() ([]string, error) {
	var clauses []string
	storage := t.StoredAs
	if t.Text != nil {
		rowFormat, err := t.Text.SQL()
		if err != nil {
			return nil, err
		}
		clauses = append(clauses, rowFormat)
		storage = TextFile
	}

	if t.SerDe != "" {
		clauses = append(clauses, "ROW FORMAT SERDE "+hivesql.Quote(t.SerDe))
	}
	if t.Handler != "" {
		clauses = append(clauses, "STORED BY "+hivesql.Quote(t.Handler))
	}
	if len(t.SerDeProperties) > 0 {
		clauses = append(clauses, "WITH SERDEPROPERTIES "+propertyList(t.SerDeProperties))
	}
	if storage != "" {
		clauses = append(clauses, "STORED AS "+string(storage))
	}
	return clauses, nil
}

// multilineList puts items in brackets, each on a line of its own.
func multilineList(items []string) string { return "(\n  " + strings.Join(items, ",\n  ") + "\n)" }

// inlineList renders items, and puts them in brackets on one line.
func inlineList[T string | Order | []string](items []T, render func(T) string) string {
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
	return multilineList(items)
}

func propertyList(properties map[string]string) string {
	var items []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		items = append(items, hivesql.Quote(key)+" = "+hivesql.Quote(properties[key]))
	}
	return multilineList(items)
}

func (b *Buckets) sql() string {
	clause := "CLUSTERED BY " + inlineList(b.Columns, quotedColumn)
	if len(b.SortedBy) > 0 {
		clause += " SORTED BY " + inlineList(b.SortedBy, Order.sql)
	}
	return fmt.Sprintf("%s INTO %d BUCKETS", clause, b.Count)
}

func (o Order) sql() string {
	if o.Descending {
		return quotedColumn(o.Column) + " DESC"
	}
	return quotedColumn(o.Column) + " ASC"
}

func (s *Skew) sql() string {
	clause := "SKEWED BY " + inlineList(s.Columns, quotedColumn) + " ON " + inlineList(s.Values, skewValueSQL)
	if s.AsDirectories {
		clause += " STORED AS DIRECTORIES"
	}
	return clause
}

// skewValueSQL renders one of a Skew's Values. It has brackets only if there are several columns.
func skewValueSQL(values []string) string {
	if len(values) == 1 {
		return hivesql.Quote(values[0])
	}
	return inlineList(values, hivesql.Quote)
}
