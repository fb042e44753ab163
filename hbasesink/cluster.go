package hbasesink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"time"

	"github.com/go-zookeeper/zk"
	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/internal/zkread"
)

// A request to a region server holds up to queueSize puts, and waits flushInterval for them.
const (
	queueSize     = 1000
	flushInterval = 20 * time.Millisecond
	createTimeout = 5 * time.Minute
)

// A client is the part of gohbase that we use, which is the same in its later versions.
type client interface {
	Get(*hrpc.Get) (*hrpc.Result, error)
	Scan(*hrpc.Scan) hrpc.Scanner
	Put(*hrpc.Mutate) (*hrpc.Result, error)
	Delete(*hrpc.Mutate) (*hrpc.Result, error)
	Close()
}

type cluster struct {
	Options
	hosts       []string
	root, table string
}

func newCluster(address, table string, opts Options) cluster {
	list, root, _ := strings.Cut(strings.TrimSpace(address), "/")
	c := cluster{Options: opts, root: "/" + cmp.Or(strings.Trim(root, "/"), "hbase"), table: strings.TrimPrefix(table, "default:")}
	port := "2181" // a list such as "a,b,c:2182" names its port once
	if _, last, err := net.SplitHostPort(list[strings.LastIndex(list, ",")+1:]); err == nil {
		port = last
	}
	for host := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		if _, _, err := net.SplitHostPort(host); err != nil {
			host = net.JoinHostPort(host, port)
		}
		c.hosts = append(c.hosts, host)
	}
	return c
}

func (c *cluster) settings() []gohbase.Option {
	return []gohbase.Option{
		gohbase.ZookeeperRoot(c.root), gohbase.EffectiveUser(c.User), gohbase.RpcQueueSize(queueSize), gohbase.FlushInterval(flushInterval),
		gohbase.RegionLookupTimeout(c.Timeout), gohbase.RegionReadTimeout(c.Timeout),
	}
}

func (c *cluster) connect() client {
	return gohbase.NewClient(strings.Join(c.hosts, ","), c.settings()...)
}

var tableName = regexp.MustCompile(`^(?:[\pL\pN_]+:)?[\pL\pN_][\pL\pN_.-]*$`)

// prepare finds what gohbase would only show as a deadline, after retrying for ever.
func (c *cluster) prepare(ctx context.Context, m *hbasemap.Mapping) error {
	if !tableName.MatchString(c.table) || len(c.hosts) == 0 || len(m.Cells) == 0 {
		return errors.New("it needs a name of letters, digits, _ . and -, the address of ZooKeeper, and a mapping")
	}
	err := zkread.Visit(ctx, c.hosts, min(c.Timeout, 5*time.Second), func(conn *zk.Conn) error {
		_, _, err := conn.Get(c.root + "/meta-region-server")
		if errors.Is(err, zk.ErrNoNode) {
			roots, _, _ := conn.Children("/")
			return fmt.Errorf("ZooKeeper has no HBase under %s (%w): end the address with its root, perhaps one of /%s", c.root, err, strings.Join(roots, ", /"))
		}
		return err
	})
	if err != nil {
		return err
	}
	hbase := c.connect()
	defer hbase.Close()
	err = c.checkTable(ctx, hbase, m)
	if errors.Is(err, gohbase.TableNotFound) && c.Create && ctx.Err() == nil {
		if err = c.create(ctx, m); err == nil {
			err = c.checkTable(ctx, hbase, m)
		}
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return fmt.Errorf("ZooKeeper answers, but HBase does not within %v: it is down, out of reach, or needs Kerberos", c.Timeout)
	}
	return cmp.Or(ctx.Err(), err)
}

func (c *cluster) checkTable(ctx context.Context, hbase client, m *hbasemap.Mapping) error {
	ctx, cut := withGrace(ctx)
	defer cut()
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	get := func(table, key, family, qualifier string) (*hrpc.Result, error) {
		request, err := hrpc.NewGetStr(ctx, table, key, hrpc.Families(map[string][]string{family: {qualifier}}), hrpc.SkipBatch())
		if err != nil {
			return nil, err
		}
		return hbase.Get(request)
	}
	// HBase 2 keeps a table's state here, as a protobuf in which 1 is disabled. HBase 1 has no such family.
	if state, err := get("hbase:meta", c.table, "table", "state"); err == nil && len(state.Cells) == 1 && string(state.Cells[0].Value) == "\x08\x01" {
		return errors.New("it is disabled")
	}
	for _, family := range m.Families() {
		if _, err := get(c.table, "0", family, "0"); err != nil && strings.Contains(err.Error(), "NoSuchColumnFamily") {
			return fmt.Errorf("it has no family %q", family)
		} else if err != nil {
			return withoutTrace(err)
		}
	}
	if m.Key.Salter == nil {
		return nil
	}
	return c.checkSalt(ctx, hbase, m.Key.Salter)
}

func (c *cluster) create(ctx context.Context, m *hbasemap.Mapping) error {
	if strings.Contains(c.table, ":") {
		return errors.New("it is missing, and can be created here only in the default namespace")
	}
	ctx, cancel := context.WithTimeout(ctx, createTimeout)
	defer cancel()
	families := map[string]map[string]string{}
	for _, family := range m.Families() {
		families[family] = map[string]string{"VERSIONS": "1", "DATA_BLOCK_ENCODING": "NONE"} // HBase's own defaults
	}
	var splits [][]byte
	if m.Key.Salter != nil {
		splits = m.Key.Salter.SplitKeys()
	}
	admin := gohbase.NewAdminClient(strings.Join(c.hosts, ","), c.settings()...)
	request := hrpc.NewCreateTable(ctx, []byte(c.table), families, hrpc.SplitKeys(splits))
	err := admin.CreateTable(request)
	// The admin client cannot be closed, but its one connection can.
	if master := request.Region(); master != nil && master.Client() != nil {
		master.Client().Close()
	}
	if err != nil && !strings.Contains(err.Error(), "TableExistsException") {
		return fmt.Errorf("creating it: %w", withoutTrace(err))
	}
	return nil
}

func withoutTrace(err error) error {
	if head, _, long := strings.Cut(err.Error(), "\n\tat "); long {
		return errors.New(strings.ReplaceAll(head, "\n", " "))
	}
	return err
}
