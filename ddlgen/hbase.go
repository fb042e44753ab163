package ddlgen

import (
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
)

// FromHBase returns an external table over an HBase table, which must exist. Dropping it leaves the data.
//
// Set its Kind to Managed to have Hive create the HBase table, and delete it on DROP. Hive 4 does that even
// to an HBase table that was already there.
func FromHBase(name, hbaseTable string, m *hbasemap.Mapping) (*Table, error) {
	columns, mapping, err := m.Hive()
	if err != nil {
		return nil, fmt.Errorf("table %s: %w", name, err)
	}

	hbaseTable = strings.TrimPrefix(hbaseTable, "default:")
	t := &Table{
		Columns: columns,
		Handler: "org.apache.hadoop.hive.hbase.HBaseStorageHandler",
		SerDeProperties: map[string]string{
			"hbase.columns.mapping": mapping,
			// In HBase NULL is a missing cell, so the text \N must not read as one.
			"serialization.null.format": "__HIVE_HBASE_NULL__",
		},
		Properties: map[string]string{
			"hbase.table.name":                hbaseTable,
			"hbase.mapred.output.outputtable": hbaseTable,
		},
	}
	err = t.SetName(name)
	return t, err
}
