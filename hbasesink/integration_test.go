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
	null   transfer.Value
)

// mappingOf keys the rows by id, and puts the columns into the family cf.
func mappingOf(columns ...string) *hbasemap.Mapping {
	return &hbasemap.Mapping{Key: byID, Cells: hbasemap.Family("cf", columns...)}
}

func write(
	t *testing.T, h *live.HBase, m *hbasemap.Mapping, schema transfer.Schema, rows ...transfer.Row,
) transfer.Stats {
	t.Helper()
	sink := hbasesink.New(h.Address, h.Table, m, create)
	stats, err := transfer.Copy(t.Context(), sink, transfertest.NewSource(schema, rows...), nil)
	live.Must(t, err)
	return stats
}

func TestARunLeavesNoGoroutine(t *testing.T) {
	h := live.NewHBase(t)
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	write(t, h, mappingOf("id"), transfer.Strings("id"), transfertest.Row("a"))
}

func TestARunThatFailsEarlyLeavesNoGoroutineAndCountsEveryRow(t *testing.T) {
	h := live.NewHBase(t)
	mapping := mappingOf("run")
	mapping.Key.Salter, _ = rowkey.New(16, nil)

	for run := range 10 {
		rows := make([]transfer.Row, 2500)
		for i := range rows {
			rows[i] = transfertest.Row(fmt.Sprint(i), fmt.Sprint(run))
		}
		src := transfertest.NewSource(transfer.Strings("id", "run"), rows...).
			FailAfter(len(rows), errors.New("the source broke"))
		sink := hbasesink.New(h.Address, h.Table, mapping, create)
		live.Must(t, sink.Prepare(t.Context()))

		before := goleak.IgnoreCurrent()
		stats, err := transfer.Copy(t.Context(), sink, src, nil)
		live.WantError(t, err, "the source broke")
		goleak.VerifyNone(t, before)

		stored := strings.Count(h.Dump(), fmt.Sprintf(`cf:run="%d"`, run))
		if int64(stored) != stats.Written {
			t.Errorf("run %d stored %d rows, and counted %d", run, stored, stats.Written)
		}
	}
}

func TestSinkKeepsTheContract(t *testing.T) {
	mapping := mappingOf("id", "name")
	transfertest.TestSink(t, func(t *testing.T) transfertest.Target {
		h := live.NewHBase(t)
		return transfertest.Target{
			Sink: func() transfer.Sink {
				return hbasesink.New(h.Address+"/hbase", "default:"+h.Table, mapping, create)
			},
			Rows:       func() []transfer.Row { return idsAndNames(h) },
			BadRow:     transfertest.Row(strings.Repeat("k", 32764), "its key is too long"),
			NoRollback: true,
		}
	})
}

func idsAndNames(h *live.HBase) []transfer.Row {
	var rows []transfer.Row
	h.Scan(h.Table, nil, nil, func(cells []*hrpc.Cell) {
		id, _ := transfer.Bytes(cells[0].Row).Int64()
		name := null
		if len(cells) > 1 {
			name = transfer.String(string(cells[1].Value))
		}
		rows = append(rows, transfer.Row{transfer.Int(id), name})
	})
	return rows
}

// rowOfEveryType returns a row that has each type in each of its encodings, with its mapping and its schema.
func rowOfEveryType() (*hbasemap.Mapping, transfer.Schema, transfer.Row) {
	mapping := &hbasemap.Mapping{Key: hbasemap.Key{Columns: []string{"id"}, Type: "binary"}, Timestamp: "at"}
	names := []string{"id"}
	row := transfer.Row{transfer.Bytes([]byte{0, 0xff, 0x0a})}
	add := func(cell hbasemap.Cell, v transfer.Value) {
		cell.Column = fmt.Sprint("C", len(names))
		mapping.Cells = append(mapping.Cells, cell)
		names = append(names, cell.Column)
		row = append(row, v)
	}

	for _, binary := range []bool{false, true} {
		for typ, v := range map[hivesql.Type]transfer.Value{
			"boolean":  transfer.Bool(true),
			"tinyint":  transfer.Int(-128),
			"smallint": transfer.Int(-2),
			"int":      transfer.Int(21),
			"bigint":   transfer.Int(math.MinInt64),
			"float":    transfer.Float(0.1),
			"double":   transfer.Float(-math.MaxFloat64),
			"binary":   transfer.Bytes([]byte("QUJD")),
		} {
			add(hbasemap.Cell{Family: "cf", Type: typ, Binary: binary}, v)
		}
	}
	for typ, v := range map[hivesql.Type]transfer.Value{
		"decimal(38,2)": transfer.Decimal("99999999999999999999.99"),
		"date":          transfer.Date("2014-12-11"),
		"varchar(2)":    transfer.String("数😀"),
		"timestamp":     transfer.Timestamp("2014-12-11 08:30:05.000000001"),
		"char(3)":       transfer.String("a"),
		"string":        null,
	} {
		add(hbasemap.Cell{Family: "cf", Type: typ}, v)
	}
	for _, text := range append(sample.Strings(14, 100), "", `\N`) {
		add(hbasemap.Cell{Family: "cf"}, transfer.String(text))
	}
	add(hbasemap.Cell{Family: "tags", WholeFamily: true}, transfer.String(`{"a":"1","b":"x\ny"}`))
	add(hbasemap.Cell{Family: "cf", Qualifier: "x_", WholeFamily: true}, transfer.String(`{"x_a":"1"}`))

	names = append(names, "at")
	row = append(row, transfer.Int(1418286605000))
	return mapping, transfer.Strings(names...), row
}

func TestEveryTypeReadsBackThroughHive(t *testing.T) {
	h := live.NewHBase(t)
	hive := live.NewHive(t)
	mapping, schema, want := rowOfEveryType()
	write(t, h, mapping, schema, want)

	dump := h.Dump()
	hasKey := strings.HasPrefix(dump, `"\x00\xff\n" cf:C1=`)
	hasTextInt := strings.Contains(dump, `="21"`)
	hasBinaryInt := strings.Contains(dump, `="\x00\x00\x00\x15"`)
	if !hasKey || !hasTextInt || !hasBinaryInt {
		t.Errorf("HBase holds %.500s", dump)
	}

	table, err := ddlgen.FromHBase("t", h.Table, mapping)
	live.Must(t, err)
	live.Must(t, table.Create(t.Context(), hive))
	if diff := cmp.Diff([]transfer.Row{want}, hive.Rows("SELECT * FROM t")); diff != "" {
		t.Error(diff)
	}

	hive.Do("DROP TABLE t")
	if h.Dump() == "" {
		t.Error("dropping the external table deleted the data")
	}
}

// This is Hive's doing. The docs warn of it.
func TestHiveSeesOnlyTheRowsThatHaveACellOfItsQuery(t *testing.T) {
	h := live.NewHBase(t)
	hive := live.NewHive(t)
	mapping := &hbasemap.Mapping{Key: byID, Cells: hbasemap.Family("cf", "name", "city")}
	withoutCity := append(transfertest.Row("1", "phone"), null)
	write(t, h, mapping, transfer.Strings("id", "name", "city"), withoutCity)

	table, err := ddlgen.FromHBase("t", h.Table, mapping)
	live.Must(t, err)
	live.Must(t, table.Create(t.Context(), hive))

	live.Want(t, hive.Rows("SELECT count(*) FROM t WHERE city IS NULL"), "0")
	live.Want(t, hive.Rows("SELECT * FROM t WHERE city IS NULL"), "1,phone,NULL")
}

func TestTheLaterRowOfAKeyWins(t *testing.T) {
	h := live.NewHBase(t)
	mapping := &hbasemap.Mapping{Key: byID, Cells: []hbasemap.Cell{
		{Column: "v", Family: "cf", Null: hbasemap.DeleteNull()},
		{Column: "w", Family: "cf"},
	}}

	// Two rounds of three set v. The third deletes v, and sets w.
	var rows []transfer.Row
	for round := range int64(61) {
		for id := int64(10); id < 60; id++ {
			if round%3 == 2 {
				rows = append(rows, transfer.Row{transfer.Int(id), null, transfer.Int(round)})
			} else {
				rows = append(rows, transfer.Row{transfer.Int(id), transfer.Int(round), null})
			}
		}
	}
	rows = append(rows, transfertest.Row("gone", "v", "w"), transfer.Row{transfer.String("gone"), null, null})
	write(t, h, mapping, transfer.Strings("id", "v", "w"), rows...)

	var want strings.Builder
	for id := 10; id < 60; id++ {
		fmt.Fprintf(&want, `"%d" cf:v="60" cf:w="59"`+"\n", id)
	}
	want.WriteString(`"gone" cf:w="w"` + "\n")
	if diff := cmp.Diff(want.String(), h.Dump()); diff != "" {
		t.Error(diff)
	}

	stats := write(t, h, mappingOf("w"), transfer.Strings("id", "w"), transfer.Row{transfer.String("no cells"), null})
	if stats.Skipped != 1 {
		t.Error(stats)
	}
}

func TestWhatIsWrongIsNamedAtOnce(t *testing.T) {
	h := live.NewHBase(t)
	prepare := func(address, family string) error {
		mapping := &hbasemap.Mapping{Key: byID, Cells: hbasemap.Family(family, "id")}
		return hbasesink.New(address, h.Table, mapping, nil).Prepare(t.Context())
	}

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	live.Must(t, err)
	live.Must(t, listener.Close())
	dead := listener.Addr().String()
	live.WantError(t, prepare(dead, "cf"), "no answer from ZooKeeper at "+dead)
	live.WantError(t, prepare(h.Address+"/hbase1", "cf"), "no HBase under /hbase1")

	err = prepare(h.Address, "cf")
	live.WantError(t, err, h.Table, "table not found")
	if !errors.Is(err, transfer.ErrNoTable) {
		t.Error(err)
	}

	write(t, h, mappingOf("id"), transfer.Strings("id")) // which creates the table
	live.WantError(t, prepare(h.Address, "CF"), `no family "CF"`)

	live.Must(t, h.Admin.DisableTable(hrpc.NewDisableTable(t.Context(), []byte(h.Table))))
	live.WantError(t, prepare(h.Address, "cf"), "disabled")
}

func TestAFailureMidwayIsReportedWithCounts(t *testing.T) {
	h := live.NewHBase(t)
	opts := &hbasesink.Options{Create: true, Timeout: 2 * time.Second, MaxBytes: 1}
	sink := hbasesink.New(h.Address, h.Table, mappingOf("v"), opts)
	src := transfertest.NewSource(transfer.Strings("id", "v"),
		transfertest.Row("1", "a"), transfertest.Row("2", strings.Repeat("x", 11<<20)))

	stats, err := transfer.Copy(t.Context(), sink, src, nil)
	live.WantError(t, err, "row 2", "size")
	if stats.Written != 1 {
		t.Error(stats)
	}
}

// regionServers returns the server of each of the table's regions, by the region's encoded name.
func regionServers(h *live.HBase) map[string]string {
	servers := map[string]string{}
	h.Scan("hbase:meta", nil, nil, func(cells []*hrpc.Cell) {
		for _, c := range cells {
			region := string(c.Row) // table,startKey,id.encodedName.
			if string(c.Qualifier) == "sn" && strings.HasPrefix(region, h.Table+",") {
				encodedName := strings.Split(region, ".")[1]
				servers[encodedName] = string(c.Value)
			}
		}
	})
	return servers
}

func TestRowsSpreadEvenlyAndSurviveAMovingRegion(t *testing.T) {
	const (
		total       = 200000
		buckets     = 50
		perBucket   = total / buckets
		rowsPerMove = 40000
	)
	rows := make([]transfer.Row, total)
	for i := range rows {
		rows[i] = transfertest.Row(fmt.Sprint("app", i%7), fmt.Sprint("dev", i))
	}
	src := transfertest.NewSource(transfer.Strings("app", "id"), rows...)

	h := live.NewHBase(t)
	salter, _ := rowkey.New(buckets, nil)
	mapping := &hbasemap.Mapping{
		Key:   hbasemap.Key{Columns: []string{"app", "id"}, Salter: salter},
		Cells: hbasemap.Family("cf", "id"),
	}
	sink := hbasesink.New(h.Address, h.Table, mapping, create)
	live.Must(t, sink.Prepare(t.Context()))

	before := regionServers(h)
	regions := slices.Sorted(maps.Keys(before))
	servers := h.Servers()
	otherServer := map[string]string{servers[0]: servers[1], servers[1]: servers[0]}
	var moves errgroup.Group
	moveNowAndThen := func(s transfer.Stats) {
		if s.Read%rowsPerMove == rowsPerMove/2 {
			region := regions[s.Read/rowsPerMove]
			moves.Go(func() error { return h.MoveRegion(region, otherServer[before[region]]) })
		}
	}

	_, err := transfer.Copy(t.Context(), sink, src, &transfer.Options{OnProgress: moveNowAndThen})
	live.Must(t, errors.Join(err, moves.Wait()))
	if len(before) != buckets || cmp.Equal(before, regionServers(h)) {
		t.Errorf("there are %d regions, or none has moved", len(before))
	}

	arrived := 0
	for bucket, r := range salter.Ranges("") {
		count := 0
		h.Scan(h.Table, r.Start, r.Stop, func(cells []*hrpc.Cell) {
			_, parts, err := salter.Parse(cells[0].Row, 2)
			if err == nil && parts[1] == string(cells[0].Value) {
				count++
			}
		})
		if count < perBucket*9/10 || count > perBucket*11/10 {
			t.Errorf("bucket %d has %d rows", bucket, count)
		}
		arrived += count
	}
	if arrived != total {
		t.Errorf("%d rows arrived", arrived)
	}
}

func TestACellThatIsTooLargeIsOneBadRow(t *testing.T) {
	h := live.NewHBase(t)
	mapping := mappingOf("v")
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
