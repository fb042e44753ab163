package main

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"time"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
)

// A night is one run of the tour, with its servers.
type night struct {
	*cli.Command
	mayUseHDFS bool // the local stack's Hive reads this machine's disk instead

	name string // of our databases, and the start of our HBase tables' names
	dir  string // for our files

	hive      *hs2.Session
	db        *sql.DB
	zookeeper string
	load      hiveload.Options
}

func (n *night) connect(ctx context.Context) (err error) {
	n.zookeeper, err = n.NeedServer("hbase-zk")
	if err != nil {
		return err
	}
	n.db, err = n.MySQL()
	if err != nil {
		return err
	}
	n.hive, err = n.Hive(ctx)
	if err != nil || !n.mayUseHDFS {
		return err
	}
	n.load.HDFS, err = n.HDFS(ctx)
	return err
}

// disconnect reports nothing, since the outcome is settled.
func (n *night) disconnect() {
	if n.hive != nil {
		_ = n.hive.Close()
	}
	if n.db != nil {
		_ = n.db.Close()
	}
}

func (n *night) makeDatabases(ctx context.Context) error {
	return errors.Join(
		n.mysql(ctx, "CREATE DATABASE @ CHARSET utf8mb4"),
		n.hive.Exec(ctx, "CREATE DATABASE "+n.name),
		n.hive.Exec(ctx, "USE "+n.name),
		os.Chmod(n.dir, 0o755), // HiveServer2 may read it as another user
	)
}

// cleanUp also runs after Ctrl-C.
func (n *night) cleanUp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	return errors.Join(
		n.dropHiveDatabase(ctx),
		n.mysql(ctx, "DROP DATABASE IF EXISTS @"),
		n.dropHBaseTable(ctx, n.name+"_devices"),
		n.dropHBaseTable(ctx, n.name+"_eventlog"),
		os.RemoveAll(n.dir),
	)
}

// dropHiveDatabase opens a session of its own, since the tour's may be busy or lost.
func (n *night) dropHiveDatabase(ctx context.Context) error {
	hive, err := n.Hive(ctx)
	if err != nil {
		return err
	}
	defer hive.Close()
	return hive.Exec(ctx, "DROP DATABASE IF EXISTS "+n.name+" CASCADE")
}

func (n *night) dropHBaseTable(ctx context.Context, table string) error {
	hosts, root := cli.SplitZooKeeper(n.zookeeper)
	admin := gohbase.NewAdminClient(hosts, gohbase.ZookeeperRoot(root))
	if admin.DisableTable(hrpc.NewDisableTable(ctx, []byte(table))) != nil {
		return nil // it was never made
	}
	return admin.DeleteTable(hrpc.NewDeleteTable(ctx, []byte(table)))
}
