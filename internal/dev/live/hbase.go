package live

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"

	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

// HBase is a connection to HBase, with the name of a table that does not exist yet.
type HBase struct {
	Address string // of ZooKeeper
	Table   string
	Client  gohbase.Client
	Admin   gohbase.AdminClient
	t       testing.TB
}

// NewHBase connects, and deletes the table when the test ends.
func NewHBase(t testing.TB) *HBase {
	t.Helper()
	logrus.SetOutput(io.Discard)

	address := Address(t, stack.HBase)
	h := &HBase{
		Address: address,
		Table:   Name(),
		Client:  gohbase.NewClient(address),
		Admin:   gohbase.NewAdminClient(address),
		t:       t,
	}
	t.Cleanup(h.cleanUp)
	return h
}

func (h *HBase) cleanUp() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	// These fail if the test never made the table.
	_ = h.Admin.DisableTable(hrpc.NewDisableTable(ctx, []byte(h.Table)))
	deletion := hrpc.NewDeleteTable(ctx, []byte(h.Table))
	_ = h.Admin.DeleteTable(deletion)

	h.Client.Close()
	// The admin client has no Close, so its connection is reached through its last request.
	deletion.Region().Client().Close()
}

// Scan calls each with the cells of every row from start to stop.
func (h *HBase) Scan(table string, start, stop []byte, each func([]*hrpc.Cell)) {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()

	request, err := hrpc.NewScanRange(ctx, []byte(table), start, stop)
	Must(h.t, err)
	scanner := h.Client.Scan(request)
	for {
		row, err := scanner.Next()
		if err == io.EOF {
			return
		}
		Must(h.t, err)
		each(row.Cells)
	}
}

// Dump returns a line such as `"key" cf:a="1"` for each row of the table.
func (h *HBase) Dump() string {
	h.t.Helper()
	var b strings.Builder
	h.Scan(h.Table, nil, nil, func(cells []*hrpc.Cell) {
		fmt.Fprintf(&b, "%q", cells[0].Row)
		for _, c := range cells {
			fmt.Fprintf(&b, " %s:%s=%q", c.Family, c.Qualifier, c.Value)
		}
		b.WriteByte('\n')
	})
	return b.String()
}

// Servers returns the region servers, each as host,port,startcode.
func (h *HBase) Servers() (names []string) {
	h.t.Helper()
	status, err := h.Admin.ClusterStatus()
	Must(h.t, err)

	for _, entry := range status.LiveServers {
		server := entry.Server
		name := fmt.Sprintf("%s,%d,%d", server.GetHostName(), server.GetPort(), server.GetStartCode())
		names = append(names, name)
	}
	return names
}
