// Package hdfsdir reads folders from HDFS, and uploads folders to it.
//
// [Client.FS] gives an fs.FS for hivetext, and a [Client] carries files to Hive for hiveload.
// It reads the cluster's own settings, including a name service with several NameNodes. It has no Kerberos.
package hdfsdir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"sync"
	"time"

	"github.com/colinmarc/hdfs/v2"
)

const (
	dialTimeout  = 10 * time.Second
	replyTimeout = time.Minute
)

// ErrNotConfigured is returned by Open if it has no address, and the settings name no HDFS.
var ErrNotConfigured = errors.New("no HDFS is configured")

// Options tunes a client. Nil takes everything from the environment, as Hadoop does.
type Options struct {
	// User defaults to $HADOOP_USER_NAME, and then to the name of the user who runs the program.
	User string
	// ConfDir holds core-site.xml and hdfs-site.xml.
	// It defaults to $HADOOP_CONF_DIR, and then to Hadoop's usual places.
	ConfDir string
}

// Client reaches one HDFS. It is safe for concurrent use.
type Client struct {
	options     hdfs.ClientOptions
	nameService string // empty if the address names hosts

	lifetime context.Context // it ends at Close, and ends every session
	cancel   context.CancelFunc
	sessions sync.WaitGroup
}

// Open checks that a NameNode answers. The address is host:port, several of those with commas, or a name service,
// with or without hdfs://. If it is empty, it is the settings' fs.defaultFS.
func Open(ctx context.Context, address string, opts *Options) (*Client, error) {
	opts = cmp.Or(opts, &Options{})
	conf, err := loadSettings(cmp.Or(opts.ConfDir, os.Getenv("HADOOP_CONF_DIR")))
	if err != nil {
		return nil, err
	}
	if address == "" {
		address, err = defaultAddress(conf)
		if err != nil {
			return nil, err
		}
	}

	c := &Client{options: hdfs.ClientOptionsFromConf(conf)}
	if c.options.KerberosClient != nil {
		return nil, errors.New("the settings say that HDFS needs Kerberos, which hdfsdir does not have")
	}
	c.options.Addresses, c.nameService, err = findNameNodes(conf, address)
	if err != nil {
		return nil, err
	}
	c.options.User, err = userName(opts.User)
	if err != nil {
		return nil, err
	}

	c.lifetime, c.cancel = context.WithCancel(context.Background())
	if err := c.ping(ctx); err != nil {
		c.cancel()
		return nil, fmt.Errorf("connecting to HDFS at %s: %w", address, err)
	}
	return c, nil
}

// ping checks that a NameNode answers. It allows time to dial each of them, and once more for the reply.
func (c *Client) ping(ctx context.Context) error {
	limit := dialTimeout * time.Duration(len(c.options.Addresses)+1)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	return c.withSession(ctx, func(s *session) error {
		_, err := s.Stat("/")
		return err
	})
}

// Home returns the folder that a relative path starts from.
func (c *Client) Home() string { return "/user/" + c.options.User }

func (c *Client) absolute(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(c.Home(), name)
}

// Close ends all calls, and every FS.
func (c *Client) Close() error {
	c.cancel()
	c.sessions.Wait()
	return nil
}
