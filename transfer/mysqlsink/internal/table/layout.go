package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/internal/scalar"
	"github.com/hivebridge/hivebridge/transfer"
)

// Layout says which column of a table each value of a row goes into.
type Layout struct {
	*Table
	Written Columns // by position in the row
	Key     Columns // empty unless rows are looked up
}

// Reported returns a copy of a fitted row for the user. A FLOAT has its own digits there: 0.1, and not 0.10000000149.
func (l *Layout) Reported(row transfer.Row) transfer.Row {
	reported := slices.Clone(row)
	for i, column := range l.Written {
		if column.Base == "float" && row[i].Kind() == transfer.KindFloat {
			f, _ := row[i].Float64()
			reported[i] = transfer.Float(scalar.Widen(float32(f)))
		}
	}
	return reported
}

// Args returns the values that a fitted row has for some of the written columns.
func (l *Layout) Args(columns Columns, row transfer.Row) []any {
	args := make([]any, len(columns))
	for i, column := range columns {
		args[i] = column.Arg(row[slices.Index(l.Written, column)])
	}
	return args
}

func repeat(item string, count int) string {
	return strings.TrimSuffix(strings.Repeat(item+",", count), ",")
}

// Into returns what follows INSERT in a statement of that many rows.
func (l *Layout) Into(rows int) string {
	tuple := "(" + repeat("?", len(l.Written)) + ")"
	return "INTO " + l.Quoted() + " (" + l.Written.Quoted() + ") VALUES " + repeat(tuple, rows)
}

// RespelledKeys is the user variable in which an upsert counts the rows whose key is equal to an old one
// only by its collation, as "A" is to "a". Only a key that has text is counted so.
const RespelledKeys = "@hivebridge_respelled"

// OnDuplicateKey returns the clause that makes an INSERT an upsert.
// It uses VALUES(), since MariaDB lacks the newer form.
func (l *Layout) OnDuplicateKey() string {
	assign := func(c *Column) string { return fmt.Sprintf("%s = VALUES(%[1]s)", c.Quoted()) }
	textKey := l.Key.Text()
	if len(textKey) == 0 {
		return "ON DUPLICATE KEY UPDATE " + l.Written.Join(", ", assign)
	}

	// The count rides on the first assignment, which still sees the old row. Its condition is always true.
	respelled := textKey.Join(" OR ", func(c *Column) string {
		return fmt.Sprintf("CAST(%s AS BINARY) <> CAST(VALUES(%[1]s) AS BINARY)", c.Quoted())
	})
	count := fmt.Sprintf("(%s := %[1]s + IF(%s, 1, 0))", RespelledKeys, respelled)
	clause := fmt.Sprintf("ON DUPLICATE KEY UPDATE %s = IF(%s >= 0, VALUES(%[1]s), NULL)", textKey[0].Quoted(), count)
	for _, column := range l.Written.Without(textKey[:1]) {
		clause += ", " + assign(column)
	}
	return clause
}

// Update returns the statement for one row. It takes the values outside the key, and then those of the key.
func (l *Layout) Update() string {
	assignments := l.Written.Without(l.Key).Join(", ", func(c *Column) string { return c.Quoted() + " = ?" })
	return "UPDATE " + l.Quoted() + " SET " + assignments + " WHERE " + l.Key.Equal()
}

// Lookup returns a query for an expression of the row that has a key.
func (l *Layout) Lookup(expression string) string {
	return "SELECT " + expression + " FROM " + l.Quoted() + " WHERE " + l.Key.Equal() + " LIMIT 1"
}

// Equal returns the condition that each column equals its argument.
func (cs Columns) Equal() string {
	return cs.Join(" AND ", func(c *Column) string { return c.Quoted() + " = " + c.comparand() })
}

// SpelledAs returns the condition that each column has the very characters of its argument.
func (cs Columns) SpelledAs() string {
	return cs.Join(" AND ", func(c *Column) string {
		return "CAST(CONVERT(" + c.Quoted() + " USING utf8mb4) AS BINARY) = CAST(? AS BINARY)"
	})
}

// In returns the condition that the columns equal one of that many tuples of arguments.
func (cs Columns) In(tuples int) string {
	tuple := "(" + cs.Join(",", (*Column).comparand) + ")"
	return "(" + cs.Quoted() + ") IN (" + repeat(tuple, tuples) + ")"
}

var columnInMessage = regexp.MustCompile("(?i)column (?:`[^`]*`\\.)*['`]([^'`]+)")

// Blamed returns the column that a server's message about a row names, or whose collation it names.
func (l *Layout) Blamed(message string, row transfer.Row) string {
	if match := columnInMessage.FindStringSubmatch(message); match != nil {
		if column := l.Written.Find(match[1]); column != nil {
			return column.Name
		}
	}
	for i, column := range l.Written {
		text := row[i].Text()
		isASCII := utf8.RuneCountInString(text) == len(text)
		if !isASCII && strings.Contains(message, " into "+column.Collation+" ") {
			return column.Name
		}
	}
	return ""
}
