package main

import (
	"bufio"
	"context"
	"errors"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/transfer"
)

const headerSetting = "hive.cli.print.header"

// A printer prints results as the hive program does, or as Beeline does.
// It checks only the last write of a row, since a bufio.Writer keeps its first error.
type printer struct {
	out   *bufio.Writer
	stats transfer.Stats

	delimiter     string
	header        bool
	headerIsFixed bool // the script's SET does not change it
	nullIsEmpty   bool
	echo          bool
	asBeeline     bool
}

func (p *printer) print(ctx context.Context, statement hivesql.Statement, rows *hs2.Rows) error {
	if p.echo {
		_, _ = p.out.WriteString(statement.SQL + "\n")
	}
	name, value, isSet := statement.Setting()
	if !isSet {
		return errors.Join(p.printRows(ctx, rows), p.out.Flush())
	}

	if name == headerSetting && !p.headerIsFixed {
		p.header = strings.EqualFold(value, "true")
	}
	return p.out.Flush()
}

func (p *printer) printRows(ctx context.Context, rows *hs2.Rows) error {
	if p.header && len(rows.Columns()) > 0 {
		var names transfer.Row
		for _, column := range rows.Columns() {
			names = append(names, transfer.String(column.Name))
		}
		if err := p.printRow(names); err != nil {
			return err
		}
	}

	for record, err := range transfer.Records(ctx, rows) {
		if err == nil {
			err = p.printRow(record.Row())
		}
		if err != nil {
			return err
		}
		p.stats.Read++
		p.stats.Written++
	}
	return nil
}

func (p *printer) printRow(row transfer.Row) error {
	for i, v := range row {
		if i > 0 {
			_, _ = p.out.WriteString(p.delimiter)
		}
		_, _ = p.out.WriteString(p.text(v))
	}
	return p.out.WriteByte('\n')
}

func (p *printer) text(v transfer.Value) string {
	if p.nullIsEmpty && v.IsNull() {
		return ""
	}
	text := v.String()
	if p.asBeeline && v.Kind() == transfer.KindTimestamp && !strings.Contains(text, ".") {
		return text + ".0" // as Java's Timestamp prints
	}
	return text
}
