package hbasesink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/go-zookeeper/zk"
	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/grace"
	"github.com/hivebridge/hivebridge/internal/zkread"
	"github.com/hivebridge/hivebridge/transfer"
)

const (
	zooKeeperTimeout = 5 * time.Second
	createTimeout    = 5 * time.Minute
)

var tableName = regexp.MustCompile(`^(?:[\pL\pN_]+:)?[\pL\pN_][\pL\pN_.-]*$`)

// prepare finds what gohbase would only show as a deadline, after retrying for ever.
func (c *cluster) prepare(ctx context.Context, m *hbasemap.Mapping) error {
	if !tableName.MatchString(c.table) || len(c.hosts) == 0 || len(m.Cells) == 0 {
		return errors.New("it needs a name of letters, digits, _ . and -, the address of ZooKeeper, and a mapping")
	}
	if err := zkread.Visit(ctx, c.hosts, min(c.Timeout, zooKeeperTimeout), c.checkRoot); err != nil {
		return err
	}

	err := c.checkOrCreate(ctx, m)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("ZooKeeper answers, but HBase does not within %v: "+
			"it is down, out of reach, or needs Kerberos", c.Timeout)
	case errors.Is(err, gohbase.TableNotFound):
		return errkind.Mark(transfer.ErrNoTable, err)
	}
	return err
}

func (c *cluster) checkRoot(conn *zk.Conn) error {
	_, _, err := conn.Get(c.root + "/meta-region-server")
	if !errors.Is(err, zk.ErrNoNode) {
		return err
	}
	roots, _, _ := conn.Children("/") // they are only a hint
	return fmt.Errorf("ZooKeeper has no HBase under %s (%w): end the address with its root, perhaps one of /%s",
		c.root, err, strings.Join(roots, ", /"))
}

func (c *cluster) checkOrCreate(ctx context.Context, m *hbasemap.Mapping) error {
	hbase := c.connect()
	defer hbase.Close()

	err := c.checkTable(ctx, hbase, m)
	if !errors.Is(err, gohbase.TableNotFound) || !c.Create || ctx.Err() != nil {
		return err
	}
	if err := c.create(ctx, m); err != nil {
		return err
	}
	return c.checkTable(ctx, hbase, m)
}

func (c *cluster) checkTable(ctx context.Context, hbase client, m *hbasemap.Mapping) error {
	// A call that is cut short can make gohbase leave a connection open.
	ctx, cancelExtended := grace.Extend(ctx)
	defer cancelExtended()
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()

	if c.isDisabled(ctx, hbase) {
		return errors.New("it is disabled")
	}
	for _, family := range m.Families() {
		// Any cell will do, since only the error matters.
		_, err := getCell(ctx, hbase, c.table, "0", family, "0")
		if err != nil && strings.Contains(err.Error(), "NoSuchColumnFamily") {
			return fmt.Errorf("it has no family %q", family)
		}
		if err != nil {
			return withoutTrace(err)
		}
	}
	if m.Key.Salter == nil {
		return nil
	}
	return c.checkSalt(ctx, hbase, m.Key.Salter)
}

// isDisabled reads the table's state where HBase 2 keeps it. HBase 1 has no such family, and then it says no.
func (c *cluster) isDisabled(ctx context.Context, hbase client) bool {
	const disabled = "\x08\x01" // a protobuf whose first field is 1
	state, err := getCell(ctx, hbase, "hbase:meta", c.table, "table", "state")
	return err == nil && len(state.Cells) == 1 && string(state.Cells[0].Value) == disabled
}

func getCell(ctx context.Context, hbase client, table, key, family, qualifier string) (*hrpc.Result, error) {
	cell := hrpc.Families(map[string][]string{family: {qualifier}})
	request, err := hrpc.NewGetStr(ctx, table, key, cell, hrpc.SkipBatch())
	if err != nil {
		return nil, err
	}
	return hbase.Get(request)
}

func (c *cluster) create(ctx context.Context, m *hbasemap.Mapping) error {
	if strings.Contains(c.table, ":") {
		return errkind.Errorf(transfer.ErrNoTable,
			"it is missing, and can be created here only in the default namespace")
	}
	ctx, cancel := context.WithTimeout(ctx, createTimeout)
	defer cancel()

	families := map[string]map[string]string{}
	for _, family := range m.Families() {
		// These are HBase's own defaults, which gohbase would override.
		families[family] = map[string]string{"VERSIONS": "1", "DATA_BLOCK_ENCODING": "NONE"}
	}
	var splits [][]byte
	if m.Key.Salter != nil {
		splits = m.Key.Salter.SplitKeys()
	}

	request := hrpc.NewCreateTable(ctx, []byte(c.table), families, hrpc.SplitKeys(splits))
	err := gohbase.NewAdminClient(c.quorum(), c.clientOptions()...).CreateTable(request)
	// The admin client cannot be closed, but its one connection can.
	if master := request.Region(); master != nil && master.Client() != nil {
		master.Client().Close()
	}
	if err != nil && !strings.Contains(err.Error(), "TableExistsException") {
		return fmt.Errorf("creating it: %w", cmp.Or(ctx.Err(), withoutTrace(err)))
	}
	return nil
}
