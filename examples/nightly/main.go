// Nightly tours the library: one night's jobs on real Hive, MySQL and HBase.
package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
)

const usage = `Usage: nightly [options]

Runs one night's jobs, from JSON logs to a report. It starts the local stack, unless HIVE_URL, MYSQL_DSN and HBASE_ZK
name servers. It writes only to databases and tables of its own, with random names, and drops them at the end.

Example:
  go run ./examples/nightly`

type night struct {
	name, dir string // of our databases and HBase tables; for our files
	hive      *hs2.Session
	db        *sql.DB
	zookeeper string
	load      hiveload.Options
}

func main() {
	c := cli.NewJob("nightly", usage)
	c.UseHive()
	c.UseMySQL()
	c.UseHBase()
	c.UseHDFS()
	c.ParseArgs(os.Args[1:], "", "")
	c.Run(func(ctx context.Context) (err error) {
		if c.DryRun {
			for i, s := range steps {
				fmt.Printf("%d. %s\n", i+1, s.title)
			}
			return nil
		}
		local := c.Server("hive-url")+c.Server("mysql-dsn")+c.Server("hbase-zk") == ""
		if local {
			release, err := borrowStack(ctx, c)
			if err != nil {
				return err
			}
			return errors.Join(tour(ctx, c, local), release())
		}
		return tour(ctx, c, local)
	})
}

func borrowStack(ctx context.Context, c *cli.Command) (release func() error, err error) {
	options := map[string]string{stack.Hive: "hive-url", stack.MySQL: "mysql-dsn", stack.HBase: "hbase-zk"}
	servers, err := stack.Open(os.Stderr)
	if err == nil {
		release, err = servers.Borrow(ctx, stack.Hive, stack.MySQL, stack.HBase)
	}
	if err != nil {
		return nil, err
	}
	for service, option := range options {
		_, address, _ := servers.Address(service) // a server that has died shows when it is called
		_ = c.Set(option, address)
	}
	return release, nil
}

func tour(ctx context.Context, c *cli.Command, local bool) (err error) {
	n := &night{name: "hivebridge_" + strings.ToLower(rand.Text()[:8])}
	if n.zookeeper, err = c.NeedServer("hbase-zk"); err != nil {
		return err
	}
	if n.db, err = c.MySQL(); err != nil {
		return err
	}
	defer n.db.Close()
	if n.hive, err = c.Hive(ctx); err != nil {
		return err
	}
	defer n.hive.Close()
	if !local {
		n.load.HDFS, err = c.HDFS(ctx)
		if err != nil {
			return err
		}
	}
	if n.dir, err = os.MkdirTemp("", "nightly"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, n.cleanUp(ctx, c)) }()
	_, err = n.db.ExecContext(ctx, "CREATE DATABASE "+n.name+" CHARSET utf8mb4")
	if err = errors.Join(err, n.hive.Exec(ctx, "CREATE DATABASE "+n.name), n.hive.Exec(ctx, "USE "+n.name), os.Chmod(n.dir, 0o755)); err != nil {
		return err
	}
	for i, s := range steps {
		fmt.Printf("\n%d. %s\n", i+1, s.title)
		if err := s.run(n, ctx); err != nil {
			return err
		}
	}
	fmt.Println()
	c.Summary = fmt.Sprintf("%d steps", len(steps))
	return nil
}

// cleanUp opens its own session, since a cancelled one may be closed.
func (n *night) cleanUp(ctx context.Context, c *cli.Command) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	hive, err := c.Hive(ctx)
	if err == nil {
		defer hive.Close()
		err = hive.Exec(ctx, "DROP DATABASE IF EXISTS "+n.name+" CASCADE")
	}
	_, mysqlErr := n.db.ExecContext(ctx, "DROP DATABASE IF EXISTS "+n.name)
	hosts, root := cli.SplitZooKeeper(n.zookeeper)
	admin := gohbase.NewAdminClient(hosts, gohbase.ZookeeperRoot(root))
	for _, table := range []string{n.name + "_devices", n.name + "_eventlog"} {
		if admin.DisableTable(hrpc.NewDisableTable(ctx, []byte(table))) == nil { // it fails for one that was never made
			err = errors.Join(err, admin.DeleteTable(hrpc.NewDeleteTable(ctx, []byte(table))))
		}
	}
	return errors.Join(err, mysqlErr, os.RemoveAll(n.dir))
}
