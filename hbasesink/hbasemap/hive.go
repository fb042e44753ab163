package hbasemap

import (
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
)

// Hive returns the columns of a Hive table over this mapping, and its hbase.columns.mapping.
// A key made by a Salter or a Func is the column "rowkey".
func (m *Mapping) Hive() (columns []hivesql.Column, mapping string, err error) {
	if err := m.check(); err != nil {
		return nil, "", err
	}
	var entries []string
	add := func(name, entry string, typ hivesql.Type, binary bool) {
		c, codecErr := newCodec(typ, binary)
		if codecErr != nil {
			err = fmt.Errorf("column %s: %w", name, codecErr)
		}
		if c.binary {
			entry += "#b"
		}
		columns, entries = append(columns, hivesql.Column{Name: name, Type: c.Type}), append(entries, entry)
	}
	switch {
	case m.Key.Func != nil:
		add("rowkey", ":key", "binary", true)
	case m.Key.Salter != nil:
		add("rowkey", ":key", "", false)
	default:
		add(m.Key.Columns[0], ":key", m.Key.Type, m.Key.Binary)
	}
	for _, c := range m.Cells {
		entry := c.Family + ":" + c.qualifier()
		if strings.ContainsAny(c.Family+c.qualifier(), ",:#") || strings.HasSuffix(entry, ".*") || strings.TrimSpace(entry) != entry {
			return nil, "", fmt.Errorf("column %s: Hive cannot name %q, which holds , : or #, ends in .* or has a space at an end", c.Column, entry)
		}
		if c.WholeFamily && c.Qualifier != "" {
			entry += ".*"
		}
		if add(c.Column, entry, c.Type, c.Binary); c.WholeFamily {
			columns[len(columns)-1].Type = "map<string,string>"
		}
	}
	if m.Timestamp != "" {
		add(m.Timestamp, ":timestamp", "bigint", false)
	}
	return columns, strings.Join(entries, ","), err
}
