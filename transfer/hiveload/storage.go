package hiveload

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/transfer"
)

var exactSerDe = regexp.MustCompile(`\.(?:OrcSerde|ParquetHiveSerDe|AvroSerDe)$`)

// checkStorage refuses a table that might not give back what Hive writes into it.
func checkStorage(table *ddlgen.Table) error {
	switch encoding := table.Properties["serialization.encoding"]; {
	case table.Kind == ddlgen.View || table.Handler != "":
		return errors.New("a view, or a table with a storage handler, cannot be overwritten")
	case table.Text == nil && !exactSerDe.MatchString(table.SerDe):
		return fmt.Errorf("%s may change values: only delimited text, ORC, Parquet and Avro can be loaded", table.SerDe)
	case !strings.EqualFold(strings.ReplaceAll(cmp.Or(encoding, "utf8"), "-", ""), "utf8"):
		return fmt.Errorf("its encoding, %s, would lose characters", encoding)
	case strings.Trim(table.Properties["skip.header.line.count"]+table.Properties["skip.footer.line.count"], "0") != "":
		return errors.New("it skips lines of its files, and so would hide rows")
	}
	return nil
}

// unstorable finds a row that fits the table's types, but that its file format would change.
func (t *target) unstorable(b *transfer.Batch, i int) *transfer.RowError {
	bad := t.changedByFormat(b.Row(i))
	if bad != nil {
		bad.Origin, bad.Row = b.Origin(i), b.Row(i)
	}
	return bad
}

func (t *target) changedByFormat(row transfer.Row) *transfer.RowError {
	if t.stored != nil {
		if first := t.fieldFor[0]; row[first].Kind() == transfer.KindString && strings.HasPrefix(row[first].Text(), "\uFEFF") {
			return &transfer.RowError{Column: t.columns[first].Name, Err: errors.New("it starts with U+FEFF, which Hive drops from the start of a file")}
		}
		var err error
		t.line, err = t.stored.Append(t.line[:0], row)
		bad, _ := errors.AsType[*transfer.RowError](err)
		return bad
	}
	for i, c := range t.columns {
		if c.Type != "timestamp" {
			continue
		}
		at, _ := row[i].Time()
		if t.table.StoredAs == ddlgen.Avro && at.Nanosecond()%1e6 != 0 || t.table.StoredAs == ddlgen.ORC && at.Unix() == -1 && at.Nanosecond() != 0 {
			return &transfer.RowError{Column: c.Name, Err: fmt.Errorf("%s cannot store %q exactly", t.table.StoredAs, row[i])}
		}
	}
	return nil
}
