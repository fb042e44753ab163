package cli

import (
	"cmp"
	"io"
	"strings"

	"github.com/sirupsen/logrus"
)

// UseHBase adds --hbase-zk, and quietens the HBase client, which logs every retry.
func (c *Command) UseHBase() {
	c.UseServer("hbase-zk", "zk1:2181,zk2:2181/hbase")
	logrus.SetOutput(io.Discard)
}

// SplitZooKeeper parts the value of --hbase-zk, for a program that calls the HBase client itself.
func SplitZooKeeper(address string) (hosts, root string) {
	hosts, root, _ = strings.Cut(address, "/")
	return hosts, "/" + cmp.Or(strings.Trim(root, "/"), "hbase")
}
