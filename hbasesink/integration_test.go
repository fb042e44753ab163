//go:build integration

package hbasesink_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tsuna/gohbase/hrpc"
	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hbasesink"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/rowkey"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

var (
	create = &hbasesink.Options{Create: true}
	byID   = hbasemap.Key{Columns: []string{"id"}}
)

func write(t *testing.T, h *live.HBase, m *hbasemap.Mapping, schema transfer.Schema, rows ...transfer.Row) transfer.Stats {
	t.Helper()
	stats, err := transfer.Copy(t.Context(), hbasesink.New(h.Address, h.Table, m, create), transfertest.NewSource(schema, rows...), nil)
	live.Must(t, err)
	return stats
}

func TestARunLeavesNoGoroutine(t *testing.T) {
	h := live.NewHBase(t)
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	write(t, h, &hbasemap.Mapping{Key: byID, Cells: hbasemap.Family("cf", "id")}, transfer.Strings("id"), transfertest.Row("a"))
}

func TestARunThatFailsEarlyLeavesNoGoroutineAndCountsEveryRow(t *testing.T) {
	h := live.NewHBase(t)
	salter, _ := rowkey.New(16, nil)
	mapping := &hbasemap.Mapping{Key: hbasemap.Key{Columns: []string{"id"}, Salter: salter}, Cells: hbasemap.Family("cf", "run")}
	for run := range 10 {
		rows := make([]transfer.Row, 2500)
		for i := range rows {
			rows[i] = transfertest.Row(fmt.Sprint(i), fmt.Sprint(run))
		}
		sink := hbasesink.New(h.Address, h.Table, mapping, create)
		live.Must(t, sink.Prepare(t.Context()))
		before := goleak.IgnoreCurrent()
		src := transfertest.NewSource(transfer.Strings("id", "run"), rows...).FailAfter(len(rows), errors.New("the source broke"))
		stats, err := transfer.Copy(t.Context(), sink, src, nil)
		live.WantError(t, err, "the source broke")
		goleak.VerifyNone(t, before)
		if stored := strings.Count(h.Dump(), fmt.Sprintf(`cf:run="%d"`, run)); int64(stored) != stats.Written {
			t.Errorf("run %d stored %d rows, and counted %d", run, stored, stats.Written)
		}
	}
}

func TestSinkKeepsTheContract(t *testing.T) {
	mapping := &hbasemap.Mapping{Key: byID, Cells: hbasemap.Family("cf", "id", "name")}
	transfertest.TestSink(t, func(t *testing.T) transfertest.Target {
		h := live.NewHBase(t)
		return transfertest.Target{
			Sink: func() transfer.Sink { return hbasesink.New(h.Address+"/hbase", "default:"+h.Table, mapping, create) },
			Rows: func() (rows []transfer.Row) {
				h.Scan(h.Table, nil, nil, func(cells []*hrpc.Cell) {
					id, _ := transfer.Bytes(cells[0].Row).Int64()
					row := transfer.Row{transfer.Int(id), {}}
					if len(cells) > 1 {
						row[1] = transfer.String(string(cells[1].Value))
					}
					rows = append(rows, row)
				})
				return rows
			},
			BadRow: transfer.Row{transfer.String(strings.Repeat("k", 32764)), transfer.String("its key is too long")}, NoRollback: true,
		}
	})
}

func TestEveryTypeReadsBackThroughHive(t *testing.T) {
	h, hive := live.NewHBase(t), live.NewHive(t)
	key := transfer.Bytes([]byte{0, 0xff, 0x0a})
	mapping := &hbasemap.Mapping{Key: hbasemap.Key{Columns: []string{"id"}, Type: "binary"}, Timestamp: "at"}
	names, want := []string{"id"}, transfer.Row{key}
	add := func(cell hbasemap.Cell, v transfer.Value) {
		cell.Column = fmt.Sprint("C", len(names))
		mapping.Cells, names, want = append(mapping.Cells, cell), append(names, cell.Column), append(want, v)
	}
	for _, binary := range []bool{false, true} {
		for typ, v := range map[hivesql.Type]transfer.Value{
			"boolean": transfer.Bool(true), "tinyint": transfer.Int(-128), "smallint": transfer.Int(-2), "int": transfer.Int(21), "bigint": transfer.Int(math.MinInt64),
			"float": transfer.Float(0.1), "double": transfer.Float(-math.MaxFloat64), "binary": transfer.Bytes([]byte("QUJD")),
		} {
			add(hbasemap.Cell{Family: "cf", Type: typ, Binary: binary}, v)
		}
	}
	for typ, v := range map[hivesql.Type]transfer.Value{
		"decimal(38,2)": transfer.Decimal("99999999999999999999.99"), "date": transfer.Date("2014-12-11"), "varchar(2)": transfer.String("数😀"),
		"timestamp": transfer.Timestamp("2014-12-11 08:30:05.000000001"), "char(3)": transfer.String("a"), "string": {},
	} {
		add(hbasemap.Cell{Family: "cf", Type: typ}, v)
	}
	for _, text := range append(sample.Strings(14, 100), "", `\N`) {
		add(hbasemap.Cell{Family: "cf"}, transfer.String(text))
	}
	add(hbasemap.Cell{Family: "tags", WholeFamily: true}, transfer.String(`{"a":"1","b":"x\ny"}`))
	add(hbasemap.Cell{Family: "cf", Qualifier: "x_", WholeFamily: true}, transfer.String(`{"x_a":"1"}`))
	names, want = append(names, "at"), append(want, transfer.Int(1418286605000))
	write(t, h, mapping, transfer.Strings(names...), want)
	if dump := h.Dump(); !strings.HasPrefix(dump, `"\x00\xff\n" cf:C1=`) || !strings.Contains(dump, `="21"`) || !strings.Contains(dump, `="\x00\x00\x00\x15"`) {
		t.Errorf("HBase holds %.500s", dump)
	}
	table, err := ddlgen.FromHBase("t", h.Table, mapping)
	live.Must(t, err)
	live.Must(t, table.Create(t.Context(), hive))
	if diff := cmp.Diff([]transfer.Row{want}, hive.Rows("SELECT * FROM t")); diff != "" {
		t.Error(diff)
	}
	if hive.Do("DROP TABLE t"); h.Dump() == "" {
		t.Error("dropping the external table deleted the data")
	}
}

func TestTheLaterRowOfAKeyWins(t *testing.T) {
	h := live.NewHBase(t)
	mapping := &hbasemap.Mapping{Key: byID, Cells: []hbasemap.Cell{{Column: "v", Family: "cf", Null: hbasemap.DeleteNull()}, {Column: "w", Family: "cf"}}}
	var rows []transfer.Row
	var want strings.Builder
	for round := range 61 {
		for id := 10; id < 60; id++ {
			row := transfer.Row{transfer.Int(int64(id)), transfer.Int(int64(round)), {}}
			if round%3 == 2 {
				row[1], row[2] = row[2], row[1]
			}
			if rows = append(rows, row); round == 60 {
				fmt.Fprintf(&want, "\"%d\" cf:v=\"60\" cf:w=\"59\"\n", id)
			}
		}
	}
	write(t, h, mapping, transfer.Strings("id", "v", "w"), append(rows, transfertest.Row("gone", "v", "w"), transfer.Row{transfer.String("gone"), {}, {}})...)
	if diff := cmp.Diff(want.String()+"\"gone\" cf:w=\"w\"\n", h.Dump()); diff != "" {
		t.Error(diff)
	}
	mapping.Cells = mapping.Cells[1:]
	if stats := write(t, h, mapping, transfer.Strings("id", "w"), transfer.Row{transfer.String("no cells"), {}}); stats.Skipped != 1 {
		t.Error(stats)
	}
}

func TestWhatIsWrongIsNamedAtOnce(t *testing.T) {
	h := live.NewHBase(t)
	prepare := func(address, family string) error {
		return hbasesink.New(address, h.Table, &hbasemap.Mapping{Key: byID, Cells: hbasemap.Family(family, "id")}, nil).Prepare(t.Context())
	}
	dead, err := net.Listen("tcp", "127.0.0.1:0")
	live.Must(t, errors.Join(err, dead.Close()))
	live.WantError(t, prepare(dead.Addr().String(), "cf"), "no answer from ZooKeeper at "+dead.Addr().String())
	live.WantError(t, prepare(h.Address+"/hbase1", "cf"), "no HBase under /hbase1")
	live.WantError(t, prepare(h.Address, "cf"), h.Table, "table not found")
	if err := prepare(h.Address, "cf"); !errors.Is(err, transfer.ErrNoTable) {
		t.Error(err)
	}
	write(t, h, &hbasemap.Mapping{Key: byID, Cells: hbasemap.Family("cf", "id")}, transfer.Strings("id"))
	live.WantError(t, prepare(h.Address, "CF"), `no family "CF"`)
	live.Must(t, h.Admin.DisableTable(hrpc.NewDisableTable(t.Context(), []byte(h.Table))))
	live.WantError(t, prepare(h.Address, "cf"), "disabled")
}

func TestAFailureMidwayIsReportedWithCounts(t *testing.T) {
	h := live.NewHBase(t)
	sink := hbasesink.New(h.Address, h.Table, &hbasemap.Mapping{Key: byID, Cells: hbasemap.Family("cf", "v")},
		&hbasesink.Options{Create: true, Timeout: 2 * time.Second, MaxBytes: 1})
	rows := transfertest.NewSource(transfer.Strings("id", "v"), transfertest.Row("1", "a"), transfertest.Row("2", strings.Repeat("x", 11<<20)))
	stats, err := transfer.Copy(t.Context(), sink, rows, nil)
	if live.WantError(t, err, "row 2", "size"); stats.Written != 1 {
		t.Error(stats)
	}
}

func TestRowsSpreadEvenlyAndSurviveAMovingRegion(t *testing.T) {
	const total = 200000
	h := live.NewHBase(t)
	salter, _ := rowkey.New(50, nil)
	rows := make([]transfer.Row, total)
	for i := range rows {
		rows[i] = transfertest.Row(fmt.Sprint("app", i%7), fmt.Sprint("dev", i))
	}
	sink := hbasesink.New(h.Address, h.Table, &hbasemap.Mapping{Key: hbasemap.Key{Columns: []string{"app", "id"}, Salter: salter}, Cells: hbasemap.Family("cf", "id")}, create)
	live.Must(t, sink.Prepare(t.Context()))
	regions := func() (serverOf map[string]string) {
		serverOf = map[string]string{}
		h.Scan("hbase:meta", nil, nil, func(cells []*hrpc.Cell) {
			for _, c := range cells {
				if string(c.Qualifier) == "sn" && strings.HasPrefix(string(c.Row), h.Table+",") {
					serverOf[strings.Split(string(c.Row), ".")[1]] = string(c.Value)
				}
			}
		})
		return serverOf
	}
	before, servers := regions(), h.Servers()
	toMove := slices.Sorted(maps.Keys(before))
	var moves errgroup.Group
	_, err := transfer.Copy(t.Context(), sink, transfertest.NewSource(transfer.Strings("app", "id"), rows...), &transfer.Options{OnProgress: func(s transfer.Stats) {
		if region := toMove[s.Read/40000]; s.Read%40000 == 20000 {
			moves.Go(func() error {
				move, err := hrpc.NewMoveRegion(t.Context(), []byte(region), hrpc.WithDestinationRegionServer(servers[1-slices.Index(servers, before[region])]))
				if err == nil {
					err = h.Admin.MoveRegion(move)
				}
				return err
			})
		}
	}})
	live.Must(t, errors.Join(err, moves.Wait()))
	if len(before) != 50 || cmp.Equal(before, regions()) {
		t.Errorf("there are %d regions, or none has moved", len(before))
	}
	sum := 0
	for bucket, r := range salter.Ranges("") {
		count := 0
		h.Scan(h.Table, r.Start, r.Stop, func(cells []*hrpc.Cell) {
			if _, parts, err := salter.Parse(cells[0].Row, 2); err == nil && parts[1] == string(cells[0].Value) {
				count++
			}
		})
		if sum += count; count < total/50*9/10 || count > total/50*11/10 {
			t.Errorf("bucket %d has %d rows", bucket, count)
		}
	}
	if sum != total {
		t.Errorf("%d rows arrived", sum)
	}
}

func TestACellThatIsTooLargeIsOneBadRow(t *testing.T) {
	h := live.NewHBase(t)
	mapping := &hbasemap.Mapping{Key: byID, Cells: hbasemap.Family("cf", "v")}
	src := transfertest.NewSource(transfer.Strings("id", "v"),
		transfertest.Row("1", "a"), transfertest.Row("2", strings.Repeat("x", 11<<20)), transfertest.Row("3", "c"))
	var rejected error
	opts := &transfer.Options{MaxRejects: 1, OnReject: func(bad *transfer.RowError) error {
		rejected = bad
		return nil
	}}

	stats, err := transfer.Copy(t.Context(), hbasesink.New(h.Address, h.Table, mapping, create), src, opts)
	live.Must(t, err)
	live.WantError(t, rejected, "row 2", "exceeds limit")
	if stats.Written != 2 || h.Dump() != "\"1\" cf:v=\"a\"\n\"3\" cf:v=\"c\"\n" {
		t.Error(stats, h.Dump())
	}
}
