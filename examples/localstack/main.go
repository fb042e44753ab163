// Localstack runs real Hive, HBase, HDFS and MySQL servers on this machine.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

const usage = `Usage: localstack up [SERVICE...] | env | down

  up     starts hive, mysql, hbase and hdfs, or the services named; mariadb is one too
  env    prints export lines for those that run
  down   stops them all, and deletes their data

The servers listen on loopback only, and live in your cache folder. The first start downloads them.

Example:
  localstack up hive mysql && eval "$(localstack env)"`

func main() {
	c := cli.New("localstack", usage)
	c.ParseArgs(os.Args[1:], "...", "")
	c.Run(func(ctx context.Context) error {
		servers, err := stack.Open(os.Stderr)
		switch {
		case err != nil:
			return err
		case c.Arg(0) == "up":
			return up(ctx, servers, c.Args()[1:])
		case c.Arg(0) == "env" && c.NArg() == 1:
			return env(servers)
		case c.Arg(0) == "down" && c.NArg() == 1:
			return servers.Down(ctx)
		}
		return cli.Usage("say up, env or down")
	})
}

func up(ctx context.Context, servers *stack.Stack, names []string) error {
	for _, name := range names {
		if !slices.Contains(stack.Names(), name) {
			return cli.Usage("no service is called %q: choose from %v", name, stack.Names())
		}
	}
	if len(names) == 0 {
		names = []string{stack.Hive, stack.MySQL, stack.HBase, stack.HDFS}
	}
	return servers.Up(ctx, names...)
}

func env(servers *stack.Stack) error {
	anyRuns := false
	for _, name := range stack.Names() {
		if variable, address, err := servers.Address(name); err == nil {
			anyRuns = true
			fmt.Printf("export %s='%s'\n", variable, address)
		}
	}
	if !anyRuns {
		return errors.New("no server is running: start them with `localstack up`")
	}
	return nil
}
