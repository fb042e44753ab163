package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/hivebridge/hivebridge/transfer/hdfsdir"
)

// UseHDFS adds the option for [Command.HDFS].
func (c *Command) UseHDFS() { c.UseServer("hdfs-addr", "namenode:8020, or a name service") }

// HDFS connects to the address, or else to the one of --hdfs-addr or Hadoop's settings. With none it returns nil.
func (c *Command) HDFS(ctx context.Context, address string) (*hdfsdir.Client, error) {
	client, err := hdfsdir.Open(ctx, cmp.Or(address, c.Server("hdfs-addr")), nil)
	if errors.Is(err, hdfsdir.ErrNotConfigured) {
		return nil, nil
	}
	return client, err
}
