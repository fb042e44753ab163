package hiveload

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer"
)

// exactSerDe matches the binary formats that are known to give back what was written.
var exactSerDe = regexp.MustCompile(`\.(?:OrcSerde|ParquetHiveSerDe|AvroSerDe)$`)

// checkStorage refuses a table that might not give back what Hive writes into it.
func checkStorage(table *ddlgen.Table) error {
	encoding := cmp.Or(table.Properties["serialization.encoding"], "UTF-8")
	isUTF8 := strings.EqualFold(strings.ReplaceAll(encoding, "-", ""), "UTF8")
	skips := func(property string) bool { return strings.Trim(table.Properties[property], "0") != "" }
	hasBinary := slices.ContainsFunc(table.Columns, func(c hivesql.Column) bool { return c.Type == "binary" })
	keepsBase64 := strings.EqualFold(table.Properties["hive.serialization.decode.binary.as.base64"], "false")

	switch {
	case table.Kind == ddlgen.View || table.Handler != "":
		return errors.New("a view, or a table with a storage handler, cannot be overwritten")
	case table.Text == nil && !exactSerDe.MatchString(table.SerDe):
		return fmt.Errorf("%s may change values: only delimited text, ORC, Parquet and Avro can be loaded", table.SerDe)
	case !isUTF8:
		return fmt.Errorf("its encoding, %s, would lose characters", encoding)
	case table.Text != nil && hasBinary && keepsBase64:
		return errors.New("it has hive.serialization.decode.binary.as.base64=false, so binary values would change")
	case skips("skip.header.line.count") || skips("skip.footer.line.count"):
		return errors.New("it skips lines of its files, and so would hide rows")
	}
	return nil
}

// checkStorable returns a *transfer.RowError for a row that the table's file format would change.
func (p *plan) checkStorable(row transfer.Row) error {
	if p.textEncoder != nil {
		return p.checkStorableAsText(row)
	}
	format := p.definition.StoredAs
	for i, column := range p.columns {
		if column.Type != "timestamp" {
			continue
		}
		at, _ := row[i].Time() // the encoder reports what is no time at all
		if !storesExactly(format, at) {
			err := fmt.Errorf("%s cannot store %q exactly", format, row[i])
			return &transfer.RowError{Column: column.Name, Err: err}
		}
	}
	return nil
}

var errLeadingBOM = errors.New("it starts with U+FEFF, which Hive drops from the start of a file")

func (p *plan) checkStorableAsText(row transfer.Row) (err error) {
	// Any row can come first in one of Hive's files.
	first := p.fieldFor[0]
	if row[first].Kind() == transfer.KindString && strings.HasPrefix(row[first].Text(), "\uFEFF") {
		return &transfer.RowError{Column: p.columns[first].Name, Err: errLeadingBOM}
	}
	p.line, err = p.textEncoder.Append(p.line[:0], row)
	return err
}

func storesExactly(format ddlgen.Storage, at time.Time) bool {
	switch format {
	case ddlgen.Avro: // it keeps milliseconds
		return at.Nanosecond()%int(time.Millisecond) == 0
	case ddlgen.ORC: // it moves a fraction of the last second of 1969 into 1970
		return at.Unix() != -1 || at.Nanosecond() == 0
	}
	return true
}
