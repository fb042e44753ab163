package clock

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/hivesession"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/internal/load/plan"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// movingHive is in a zone, and keeps none of the values that it is tried with.
type movingHive struct {
	zone   string
	trials int
}

func (h *movingHive) QueryAll(_ context.Context, sql string) ([]transfer.Row, error) {
	if strings.HasPrefix(sql, "SET") {
		return []transfer.Row{transfertest.Row("system:user.timezone=" + h.zone)}, nil
	}
	if strings.HasPrefix(sql, "INSERT") {
		h.trials++
	}
	return nil, nil
}

// newCheck is for a table whose one column has this type.
func newCheck(t *testing.T, s *hivesession.Session, format ddlgen.Storage, columnType hivesql.Type) *Check {
	table := &ddlgen.Table{StoredAs: format}
	p := &plan.Plan{Definition: table, Columns: []hivesql.Column{{Name: "at", Type: columnType}}}
	check, err := New(t.Context(), s, p, InsertTrial(s, table))
	if err != nil {
		t.Fatal(err)
	}
	return check
}

func TestATimeThatTheFormatWouldChangeIsABadRowAtAnyDepth(t *testing.T) {
	for _, c := range []struct {
		format     ddlgen.Storage
		columnType hivesql.Type
		value      string
		want       string
	}{
		{ddlgen.Avro, "timestamp", "2024-01-02 03:04:05.678", "<nil>"},
		{ddlgen.Avro, "timestamp", "2024-01-02 03:04:05.6789", "column at: AVRO cannot store"},
		{ddlgen.ORC, "timestamp", "1969-12-31 23:59:58.5", "<nil>"},
		{ddlgen.ORC, "timestamp", "1969-12-31 23:59:59.5", "column at: ORC cannot store"},
		{ddlgen.ORC, "array<struct<d:date>>", `[{"d":"2024-01-02"},{"d":"1582-10-10"}]`, "[1].d: this Hive would"},
	} {
		s := hivesession.New(&movingHive{zone: "UTC"}, slog.New(slog.DiscardHandler))
		err := newCheck(t, s, c.format, c.columnType).Row(t.Context(), transfertest.Row(c.value))
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestOnlyATimeThatNeverWasIsTriedAndOnlyOnce(t *testing.T) {
	for _, c := range []struct {
		zone, at string
		skipped  bool
	}{
		{"America/New_York", "2024-03-10 01:59:59.999", false},
		{"America/New_York", "2024-03-10 02:00:00", true},
		{"America/New_York", "2024-03-10 03:00:00", false},
		{"America/New_York", "2024-11-03 01:30:00", false},
		{"America/New_York", "9999-03-14 02:30:00", true},
		{"Europe/Berlin", "2024-03-10 02:30:00", false},
		{"Europe/Berlin", "2024-03-31 02:30:00", true},
		{"PRC", "1991-04-14 02:30:00", true},
		{"Australia/Lord_Howe", "2024-10-06 02:15:00", true},
		{"Australia/Lord_Howe", "2024-10-06 02:30:00", false},
		{"Pacific/Apia", "2011-12-30 12:00:00", true},
		{"GMT+08:00", "1991-04-14 02:30:00", false},
		{"UTC", "1582-10-10 00:00:00", true},
	} {
		hive := &movingHive{zone: c.zone}
		var log bytes.Buffer
		logger := slog.New(slog.NewTextHandler(&log, nil))
		check := newCheck(t, hivesession.New(hive, logger), ddlgen.Avro, "timestamp")

		var err error
		for range 2 {
			err = check.Row(t.Context(), transfertest.Row(c.at))
		}
		_, isBadRow := errors.AsType[*transfer.RowError](err)
		if isBadRow != c.skipped || (hive.trials == 1) != c.skipped || log.Len() > 0 {
			t.Errorf("%+v gave %v after %d trials\n%s", c, err, hive.trials, &log)
		}
	}
}

func TestAZoneThatIsNotKnownDrawsAWarning(t *testing.T) {
	var log bytes.Buffer
	logger := slog.New(slog.NewTextHandler(&log, nil))
	newCheck(t, hivesession.New(&movingHive{zone: "PST"}, logger), ddlgen.Avro, "timestamp")
	if !strings.Contains(log.String(), "zone=PST") {
		t.Error(&log)
	}
}

func TestEveryGapOfAZoneIsListed(t *testing.T) {
	for name, want := range map[string]int{"Asia/Shanghai": 6, "Asia/Tokyo": 0, "America/New_York": 68} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := gapStarts(zone); len(got) != want {
			t.Error(name, got)
		}
	}
}
