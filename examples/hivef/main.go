// Hivef runs a HiveQL script with {$name} parameters.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/transfer"
)

const usage = `Usage: hivef SCRIPT [-name value]... [options]

Fills each {$name} in the script, and runs it in one Hive session. A SCRIPT of - is stdin.
Rows print tab-separated, with NULL as NULL. --dry-run prints the statements, and needs no server.

Example:
  hivef examples/hivef/report.hql -date 2015-01-01`

func main() {
	c := cli.NewJob("hivef", usage)
	c.UseTemplate()
	c.UseHive()
	c.ParseArgs(os.Args[1:], "SCRIPT", "*")

	text, err := c.ReadTemplate(c.Arg(0))
	c.Check(err)
	c.Run(func(ctx context.Context) error {
		if err := run(ctx, c, text); err != nil {
			return fmt.Errorf("%s: %w", c.Arg(0), err)
		}
		return nil
	})
}

func run(ctx context.Context, c *cli.Command, text string) error {
	script, err := hivesql.RenderScript(text, c.Params, c.Raw)
	if err != nil {
		return err
	}
	if len(script) == 0 {
		return errors.New("there is no statement")
	}
	c.WarnOfLocalPaths(c.Arg(0), script...)

	if c.DryRun {
		for _, s := range script {
			c.Printf("%s;\n", s.SQL)
		}
		return nil
	}

	hive, err := c.Hive(ctx)
	if err != nil {
		return err
	}
	defer hive.Close()

	c.Summary = fmt.Sprintf("%d statements", len(script))
	c.Stats = &transfer.Stats{}
	p := &printer{out: bufio.NewWriterSize(c.Stdout, 64<<10), stats: c.Stats}
	return hive.Run(ctx, script, func(statement hivesql.Statement, rows *hs2.Rows) error {
		return errors.Join(p.printResult(ctx, statement, rows), p.out.Flush())
	})
}

// A printer prints results as the hive program does.
type printer struct {
	out    *bufio.Writer
	header bool
	stats  *transfer.Stats
}

func (p *printer) printResult(ctx context.Context, statement hivesql.Statement, rows *hs2.Rows) error {
	if name, value, isSet := statement.Setting(); isSet {
		if name == "hive.cli.print.header" {
			p.header = strings.EqualFold(value, "true")
		}
		return nil
	}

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

// printRow checks only its last write, since a bufio.Writer keeps its first error.
func (p *printer) printRow(row transfer.Row) error {
	for i, v := range row {
		if i > 0 {
			_ = p.out.WriteByte('\t')
		}
		_, _ = p.out.WriteString(v.String())
	}
	return p.out.WriteByte('\n')
}
