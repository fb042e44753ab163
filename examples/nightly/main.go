// Nightly tours the library: one night's jobs on real Hive, MySQL and HBase.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

const usage = `Usage: nightly [options]

Runs one night's jobs, from JSON logs to a report. It starts the local stack, unless HIVE_URL, MYSQL_DSN and HBASE_ZK
name servers. It writes only to databases and tables of its own, with random names, and drops them at the end.

Example:
  go run ./examples/nightly`

func main() {
	c := cli.NewJob("nightly", usage)
	c.UseHive()
	c.UseMySQL()
	c.UseHBase()
	c.UseHDFS()
	c.ParseArgs(os.Args[1:], "", "")

	c.Run(func(ctx context.Context) error {
		if c.DryRun {
			for i, s := range steps {
				c.Printf("%d. %s\n", i+1, s.title)
			}
			return nil
		}
		if c.Server("hive-url")+c.Server("mysql-dsn")+c.Server("hbase-zk") != "" {
			return tour(ctx, &night{Command: c, mayUseHDFS: true})
		}

		release, err := borrowStack(ctx, c)
		if err != nil {
			return err
		}
		return errors.Join(tour(ctx, &night{Command: c}), release())
	})
}

// borrowStack starts the local servers, unless they run, and points the options at them.
func borrowStack(ctx context.Context, c *cli.Command) (release func() error, err error) {
	servers, err := stack.Open(os.Stderr)
	if err != nil {
		return nil, err
	}
	release, err = servers.Borrow(ctx, stack.Hive, stack.MySQL, stack.HBase)
	if err != nil {
		return nil, err
	}

	options := map[string]string{stack.Hive: "hive-url", stack.MySQL: "mysql-dsn", stack.HBase: "hbase-zk"}
	for service, option := range options {
		_, address, _ := servers.Address(service) // a server that has died shows when it is called
		_ = c.Set(option, address)
	}
	return release, nil
}

func tour(ctx context.Context, n *night) (err error) {
	defer n.disconnect()
	if err := n.connect(ctx); err != nil {
		return err
	}
	n.name = "hivebridge_" + strings.ToLower(rand.Text()[:8])
	n.dir, err = os.MkdirTemp("", "nightly")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, n.cleanUp(ctx)) }()
	if err := n.makeDatabases(ctx); err != nil {
		return err
	}

	for i, s := range steps {
		n.Printf("\n%d. %s\n", i+1, s.title)
		if err := s.run(n, ctx); err != nil {
			return err
		}
	}
	n.Printf("\n")
	n.Summary = fmt.Sprintf("%d steps", len(steps))
	return nil
}
