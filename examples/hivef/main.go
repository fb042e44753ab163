// Hivef runs a HiveQL script, with {$name} parameters or with Hive's own variables.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
)

const usage = `Usage: hivef SCRIPT [-name value]... [options]
       hivef -f SCRIPT | -e SQL... [-u URL] [-n USER] [-p PASSWORD | -w FILE] [options]

Runs a script in one Hive session. A SCRIPT of - is stdin. The second form is that of Beeline and hive.
Each {$name} is filled from -name value, and stays a value. Each ${name} is pasted in from --hivevar, as it is.
Rows print tab-separated, with NULL as NULL. --dry-run prints the statements, and needs no server.

Example:
  hivef examples/hivef/report.hql -date 2015-01-01
  hivef -e 'SELECT "${day}"' --hivevar day=2015-01-01`

func main() {
	c := cli.NewJob("hivef", usage)
	c.NestedAsText = true // as Beeline prints them
	c.UseScript()
	format := useFormat(c)
	c.ParseScriptArgs(os.Args[1:], "SCRIPT")

	script, err := c.ReadScript()
	c.Check(err)
	p, err := format.newPrinter(c)
	c.Check(err)

	c.Run(func(ctx context.Context) error {
		if c.DryRun {
			return preview(c, script)
		}
		return run(ctx, c, script, p)
	})
}

func preview(c *cli.Command, script *hivesql.Script) error {
	preset, err := c.URLVariables()
	if err != nil {
		return err
	}
	statements, err := script.Preview(preset)
	for _, s := range statements {
		c.Printf("%s;\n", s.SQL)
	}
	return err
}

func run(ctx context.Context, c *cli.Command, script *hivesql.Script, p *printer) error {
	hive, err := c.Hive(ctx)
	if err != nil {
		return err
	}
	defer hive.Close()

	c.Summary = fmt.Sprintf("%d statements", script.Len())
	if script.Len() == 1 {
		c.Summary = "1 statement"
	}
	c.Stats = &p.stats
	return hive.RunScript(ctx, script, func(statement hivesql.Statement, rows *hs2.Rows) error {
		return p.print(ctx, statement, rows)
	})
}
