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

// HBase is the name of a table that does not exist yet, and is deleted when the test ends.
type HBase struct {
	Address, Table string
	Client         gohbase.Client
	Admin          gohbase.AdminClient
	t              testing.TB
}

// NewHBase connects.
func NewHBase(t testing.TB) *HBase {
	t.Helper()
	logrus.SetOutput(io.Discard)
	address := Address(t, stack.HBase)
	h := &HBase{address, Name(), gohbase.NewClient(address), gohbase.NewAdminClient(address), t}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		_ = h.Admin.DisableTable(hrpc.NewDisableTable(ctx, []byte(h.Table))) // the test may never have made it
		last := hrpc.NewDeleteTable(ctx, []byte(h.Table))
		_ = h.Admin.DeleteTable(last)
		h.Client.Close()
		last.Region().Client().Close() // the admin client's connection
	})
	return h
}

// Scan calls each with the cells of every row from start to stop.
func (h *HBase) Scan(table string, start, stop []byte, each func([]*hrpc.Cell)) {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	request, err := hrpc.NewScanRange(ctx, []byte(table), start, stop)
	Must(h.t, err)
	for scanner := h.Client.Scan(request); ; {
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
	for _, s := range status.LiveServers {
		names = append(names, fmt.Sprintf("%s,%d,%d", s.Server.GetHostName(), s.Server.GetPort(), s.Server.GetStartCode()))
	}
	return names
}
