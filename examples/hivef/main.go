// Hivef runs a HiveQL script with {$name} parameters.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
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
	c.WarnOfLocalPaths(c.Arg(0), script)
	if c.DryRun {
		for _, s := range script {
			fmt.Printf("%s;\n", s.SQL)
		}
		return nil
	}
	hive, err := c.Hive(ctx)
	if err != nil {
		return err
	}
	defer hive.Close()

	out, header := bufio.NewWriter(os.Stdout), false
	c.Summary, c.Stats = fmt.Sprintf("%d statements", len(script)), &transfer.Stats{}
	return hive.Run(ctx, script, func(s hivesql.Statement, rows *hs2.Rows) error {
		if name, value, ok := s.Setting(); ok {
			if name == "hive.cli.print.header" {
				header = strings.EqualFold(value, "true")
			}
			return nil
		}
		if header && len(rows.Columns()) > 0 {
			var names transfer.Row
			for _, column := range rows.Columns() {
				names = append(names, transfer.String(column.Name))
			}
			printRow(out, names)
		}
		return errors.Join(printRows(ctx, out, rows, c.Stats), out.Flush())
	})
}

func printRows(ctx context.Context, out *bufio.Writer, rows transfer.Source, stats *transfer.Stats) error {
	for b := transfer.NewBatch(rows.Schema()); ; b.Reset() {
		if err := rows.Read(ctx, b); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		for i := range b.Len() {
			printRow(out, b.Row(i))
		}
		stats.Read += int64(b.Len())
		stats.Written = stats.Read
	}
}

// printRow leaves errors to Flush, which reports the first.
func printRow(out *bufio.Writer, row transfer.Row) {
	for i, v := range row {
		if i > 0 {
			_ = out.WriteByte('\t')
		}
		_, _ = out.WriteString(v.String())
	}
	_ = out.WriteByte('\n')
}
