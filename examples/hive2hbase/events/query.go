package events

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/hbasesink/incluster"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/rowkey"
)

// Order says which of the events with one key wins: the last in this order. If it is empty, any may.
type Order []ddlgen.Order

// ParseOrder reads terms such as "urlTime desc". It adds every other column, so that a tie has one winner each time.
func ParseOrder(terms []string) (Order, error) {
	if len(terms) == 0 {
		return nil, nil
	}
	var order Order
	for _, term := range slices.Concat(terms, Columns) {
		column, direction, _ := strings.Cut(strings.Join(strings.Fields(strings.ToLower(term)), " "), " ")
		_, err := hivesql.QuoteName(column)
		if err != nil || !slices.Contains([]string{"", "asc", "desc"}, direction) {
			return nil, fmt.Errorf("it takes columns, each with ASC or DESC or neither, not %q", term)
		}
		if !slices.ContainsFunc(order, func(o ddlgen.Order) bool { return o.Column == column }) {
			order = append(order, ddlgen.Order{Column: column, Descending: direction == "desc"})
		}
	}
	return order, nil
}

// Columns returns those that a query of events must select.
func (o Order) Columns() []string {
	if len(o) == 0 {
		return Columns
	}
	var columns []string
	for _, term := range o {
		columns = append(columns, term.Column)
	}
	return columns
}

// quoted takes a name that is known to be good.
func quoted(column string) string {
	name, _ := hivesql.QuoteName(column)
	return name
}

// cleanSQL is [Clean] for one column, in HiveQL.
func cleanSQL(column string) string {
	return fmt.Sprintf("if(%s, 'null', CAST(%s AS STRING))", rowkey.BlankSQL(quoted(column)), quoted(column))
}

// Sort returns a query's events such that the winner of each key comes last.
// It sorts within each key only, since ORDER BY would pass all rows through one reducer.
func (o Order) Sort(query string, mapping *hbasemap.Mapping) string {
	if len(o) == 0 {
		return query
	}
	var key, terms []string
	for _, column := range mapping.Key.Columns {
		key = append(key, cleanSQL(column))
	}
	for _, term := range o {
		if term.Descending {
			terms = append(terms, quoted(term.Column)+" DESC")
		} else {
			terms = append(terms, quoted(term.Column))
		}
	}
	return fmt.Sprintf("SELECT * FROM (%s) events\nDISTRIBUTE BY %s\nSORT BY %s",
		query, strings.Join(key, ", "), strings.Join(terms, ", "))
}

// Insert returns the whole job for Hive's own engine.
func (o Order) Insert(query, hbaseTable string, mapping *hbasemap.Mapping) *incluster.Insert {
	insert := &incluster.Insert{HBaseTable: hbaseTable, Mapping: mapping, SkipIf: "no_device"}
	terms := []string{rowkey.BlankSQL(quoted("deviceId")) + " AS no_device"}
	for _, column := range Columns {
		terms = append(terms, cleanSQL(column)+" AS "+quoted(column))
	}

	// The order is that of the values as they were, and not of their cleaned text.
	for i, term := range o {
		original := ddlgen.Order{Column: fmt.Sprint("order_", i), Descending: term.Descending}
		terms = append(terms, quoted(term.Column)+" AS "+original.Column)
		insert.OrderBy = append(insert.OrderBy, original)
	}
	insert.Query = "SELECT\n  " + strings.Join(terms, ",\n  ") + "\nFROM (" + query + ") events"
	return insert
}
