package hiveload

import (
	"errors"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// visits returns a partitioned table of that format.
func visits(format ddlgen.Storage) *ddlgen.Table {
	table := &ddlgen.Table{
		Columns:       []hivesql.Column{{Name: "page", Type: "string"}, {Name: "at", Type: "timestamp"}},
		PartitionedBy: []hivesql.Column{{Name: "dt", Type: "date"}},
		StoredAs:      format,
		Location:      "hdfs://warehouse/visits",
		Properties:    map[string]string{},
	}
	switch format {
	case ddlgen.TextFile:
		table.Text = &hivetext.Format{Delimiter: ","}
	case ddlgen.ORC:
		table.SerDe = "org.apache.hadoop.hive.ql.io.orc.OrcSerde"
	case ddlgen.Avro:
		table.SerDe = "org.apache.hadoop.hive.serde2.avro.AvroSerDe"
	}
	return table
}

func oneDay(fields ...string) request {
	return request{table: "dw.visits", partition: hivesql.Partition{"dt": "2024-01-02"}, fields: fields}
}

func mustPlan(t *testing.T, req request, table *ddlgen.Table) *plan {
	t.Helper()
	p, err := newPlan(req, table)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestFieldsAreSelectedInTheOrderOfTheTable(t *testing.T) {
	p := mustPlan(t, oneDay("AT", "page"), visits(ddlgen.ORC))
	got := p.overwriteSQL("staged")
	if !strings.HasSuffix(got, "'2024-01-02') SELECT f1, f0 FROM staged") {
		t.Error(got)
	}
}

func TestATableThatCouldLoseValuesIsRefused(t *testing.T) {
	for want, change := range map[string]func(*ddlgen.Table){
		"a view":                func(t *ddlgen.Table) { t.Kind = ddlgen.View },
		"storage handler":       func(t *ddlgen.Table) { t.Handler = "HBaseStorageHandler" },
		"may change values":     func(t *ddlgen.Table) { t.SerDe = "org.example.OpenCSVSerde" },
		"GBK":                   func(t *ddlgen.Table) { t.Properties["serialization.encoding"] = "GBK" },
		"hide rows":             func(t *ddlgen.Table) { t.Properties["skip.footer.line.count"] = "10" },
		"partition columns are": func(t *ddlgen.Table) { t.PartitionedBy = nil },
		"partition column dt":   func(t *ddlgen.Table) { t.PartitionedBy[0].Type = "int" },
	} {
		table := visits(ddlgen.ORC)
		change(table)
		_, err := newPlan(oneDay(), table)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFieldsThatDoNotPairUpAreASchemaMismatch(t *testing.T) {
	for _, fields := range [][]string{{"page"}, {"page", "at", "user"}, {"page", "at", "PAGE"}} {
		_, err := newPlan(oneDay(fields...), visits(ddlgen.ORC))
		if !errors.Is(err, transfer.ErrSchemaMismatch) {
			t.Errorf("%v gave %v", fields, err)
		}
	}
}

func TestARenamedColumnMattersOnlyWhereFilesAreReadByName(t *testing.T) {
	for format, refused := range map[ddlgen.Storage]bool{ddlgen.ORC: false, ddlgen.Avro: true} {
		partition := visits(format)
		partition.Columns[0].Name = "url"
		err := mustPlan(t, oneDay(), visits(format)).usePartition(partition)
		if (err != nil) != refused {
			t.Errorf("%s gave %v", format, err)
		}
	}
}

func TestAValueThatTheFormatWouldChangeIsABadRow(t *testing.T) {
	for _, c := range []struct {
		format    ddlgen.Storage
		page      string
		at        string
		badColumn string
	}{
		{ddlgen.Avro, "a", "2024-01-02 03:04:05.678", ""},
		{ddlgen.Avro, "a", "2024-01-02 03:04:05.6789", "at"},
		{ddlgen.ORC, "a", "1969-12-31 23:59:58.5", ""},
		{ddlgen.ORC, "a", "1969-12-31 23:59:59.5", "at"},
		{ddlgen.TextFile, "a b", "2024-01-02 03:04:05", ""},
		{ddlgen.TextFile, "a,b", "2024-01-02 03:04:05", "page"},
		{ddlgen.TextFile, "\uFEFFa", "2024-01-02 03:04:05", "page"},
	} {
		p := mustPlan(t, oneDay(), visits(c.format))
		err := p.checkStorable(transfer.Row{transfer.String(c.page), transfer.String(c.at)})

		var column string
		if bad, ok := errors.AsType[*transfer.RowError](err); ok {
			column = bad.Column
		}
		if column != c.badColumn {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}
