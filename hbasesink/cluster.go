package hbasesink

import (
	"cmp"
	"errors"
	"net"
	"strings"
	"time"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"
)

// A request to a region server holds up to batchSize puts, and waits flushInterval for them.
const (
	batchSize     = 1000
	flushInterval = 20 * time.Millisecond
)

const defaultZooKeeperPort = "2181"

// A client is the part of gohbase that we use, which is the same in its later versions.
type client interface {
	Get(*hrpc.Get) (*hrpc.Result, error)
	Scan(*hrpc.Scan) hrpc.Scanner
	Put(*hrpc.Mutate) (*hrpc.Result, error)
	Delete(*hrpc.Mutate) (*hrpc.Result, error)
	Close()
}

// A cluster is where a table is, and how to reach it.
type cluster struct {
	Options
	hosts []string // of ZooKeeper, each with its port
	root  string   // HBase's node there
	table string
}

func newCluster(address, table string, opts Options) cluster {
	hosts, root, _ := strings.Cut(strings.TrimSpace(address), "/")
	return cluster{
		Options: opts,
		hosts:   withPorts(strings.FieldsFunc(hosts, func(r rune) bool { return r == ',' || r == ' ' })),
		root:    "/" + cmp.Or(strings.Trim(root, "/"), "hbase"),
		table:   strings.TrimPrefix(table, "default:"), // gohbase knows that namespace only without its name
	}
}

// withPorts allows for a list such as "a,b,c:2182", which names its port once.
func withPorts(hosts []string) []string {
	if len(hosts) == 0 {
		return nil
	}
	_, port, err := net.SplitHostPort(hosts[len(hosts)-1])
	if err != nil {
		port = defaultZooKeeperPort
	}
	for i, host := range hosts {
		if _, _, err := net.SplitHostPort(host); err != nil {
			hosts[i] = net.JoinHostPort(host, port)
		}
	}
	return hosts
}

func (c *cluster) quorum() string { return strings.Join(c.hosts, ",") }

func (c *cluster) clientOptions() []gohbase.Option {
	return []gohbase.Option{
		gohbase.ZookeeperRoot(c.root),
		gohbase.EffectiveUser(c.User),
		gohbase.RpcQueueSize(batchSize),
		gohbase.FlushInterval(flushInterval),
		gohbase.RegionLookupTimeout(c.Timeout),
		gohbase.RegionReadTimeout(c.Timeout),
	}
}

func (c *cluster) connect() client { return gohbase.NewClient(c.quorum(), c.clientOptions()...) }

// withoutTrace cuts the Java stack trace from a server's error.
func withoutTrace(err error) error {
	message, _, hasTrace := strings.Cut(err.Error(), "\n\tat ")
	if !hasTrace {
		return err
	}
	return errors.New(strings.ReplaceAll(message, "\n", " "))
}
