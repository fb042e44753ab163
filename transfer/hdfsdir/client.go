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
	"net"
	"os"
	"os/user"
	"strings"
	"sync"
	"time"

	"github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"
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
	// ConfDir holds core-site.xml and hdfs-site.xml. It defaults to $HADOOP_CONF_DIR, and then to Hadoop's usual places.
	ConfDir string
}

// Client reaches one HDFS. It is safe for concurrent use.
type Client struct {
	options hdfs.ClientOptions
	service string // the name service, if the address is one

	closed context.Context
	close  context.CancelFunc
	open   sync.WaitGroup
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
		if address = cmp.Or(conf["fs.defaultFS"], conf["fs.default.name"]); address == "" || strings.HasPrefix(address, "file:") {
			return nil, ErrNotConfigured
		}
	}
	c := &Client{options: hdfs.ClientOptionsFromConf(conf)}
	if c.options.KerberosClient != nil {
		return nil, errors.New("the settings say that HDFS needs Kerberos, which hdfsdir does not have")
	}
	if err := c.setAddress(conf, address); err != nil {
		return nil, err
	}
	if c.options.User = cmp.Or(opts.User, os.Getenv("HADOOP_USER_NAME")); c.options.User == "" {
		current, err := user.Current()
		if err != nil {
			return nil, fmt.Errorf("set HADOOP_USER_NAME: %w", err)
		}
		c.options.User = current.Username
	}
	c.closed, c.close = context.WithCancel(context.Background())
	first, cancel := context.WithTimeout(ctx, dialTimeout*time.Duration(len(c.options.Addresses)+1))
	defer cancel()
	if err := c.with(first, func(s *session) error { _, err := s.Stat("/"); return err }); err != nil {
		c.close()
		return nil, fmt.Errorf("connecting to HDFS at %s: %w", address, err)
	}
	return c, nil
}

func loadSettings(dir string) (conf hadoopconf.HadoopConf, err error) {
	if dir == "" {
		conf, err = hadoopconf.LoadFromEnvironment()
	} else if _, err = os.Stat(dir); err == nil {
		conf, err = hadoopconf.Load(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("reading Hadoop's settings: %w", err)
	}
	trimmed := hadoopconf.HadoopConf{}
	for name, value := range conf {
		trimmed[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return trimmed, nil
}

func (c *Client) setAddress(conf hadoopconf.HadoopConf, address string) error {
	address = strings.TrimSuffix(strings.TrimPrefix(address, "hdfs://"), "/")
	if strings.Contains(address, "/") {
		return fmt.Errorf("%q is not the address of an HDFS: write host:port, or a name service", address)
	}
	if c.options.Addresses = conf.NamenodesForNameservice(address); len(c.options.Addresses) > 0 {
		c.service = address
		return nil
	}
	for host := range strings.SplitSeq(address, ",") {
		if host = strings.TrimSpace(host); !strings.Contains(host, ":") {
			host = net.JoinHostPort(host, "8020")
		}
		c.options.Addresses = append(c.options.Addresses, host)
	}
	return nil
}

// Home returns the folder that a relative path starts from.
func (c *Client) Home() string { return "/user/" + c.options.User }

// Close ends all calls, and every FS.
func (c *Client) Close() error {
	c.close()
	c.open.Wait()
	return nil
}
