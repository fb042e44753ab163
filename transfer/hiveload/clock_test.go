package hiveload

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/transfer"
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
		clock, err := newClockCheck(t.Context(), hive, mustPlan(t, oneDay(), visits(ddlgen.Avro)), logger)
		if err != nil {
			t.Fatal(err)
		}

		for range 2 {
			err = clock.check(t.Context(), transfertest.Row("page", c.at))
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
	_, err := newClockCheck(t.Context(), &movingHive{zone: "PST"}, mustPlan(t, oneDay(), visits(ddlgen.Avro)), logger)
	if err != nil || !strings.Contains(log.String(), "zone=PST") {
		t.Error(err, &log)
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
