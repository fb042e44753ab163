package cli

import (
	"context"
	"errors"

	"github.com/hivebridge/hivebridge/transfer/hdfsdir"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
)

// UseHDFS adds the options for [Command.HDFS].
func (c *Command) UseHDFS() {
	c.UseServer("hdfs-addr", "namenode:8020, or a name service")
	c.useKerberos()
}

// HDFSOptions returns what those options say, apart from the address.
func (c *Command) HDFSOptions() *hdfsdir.Options {
	return &hdfsdir.Options{KerberosPrincipal: c.Server(principalOption), KerberosKeytab: c.Server(keytabOption)}
}

// HDFS connects to --hdfs-addr, or else as Hadoop's settings say, for as long as the program runs.
// If neither names an HDFS, it returns nil.
func (c *Command) HDFS(ctx context.Context) (hiveload.HDFS, error) {
	client, err := hdfsdir.Open(ctx, c.Server("hdfs-addr"), c.HDFSOptions())
	if errors.Is(err, hdfsdir.ErrNotConfigured) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return client, nil
}
