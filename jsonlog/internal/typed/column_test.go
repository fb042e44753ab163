package typed

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // for a machine that has no zones
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/nestedsample"
	"github.com/hivebridge/hivebridge/transfer"
)

func convert(t *testing.T, typ hivesql.Type, opts Options, raw string) (transfer.Value, error) {
	c, err := NewColumn(typ, opts)
	live.Must(t, err)
	return c.Value([]byte(raw))
}

func newYork(t *testing.T) *time.Location {
	zone, err := time.LoadLocation("America/New_York")
	live.Must(t, err)
	return zone
}

func TestTimesLandInTheZone(t *testing.T) {
	for _, c := range []struct{ format, raw, want string }{
		{"", `"2024-01-02T03:04:05.678Z"`, "2024-01-01 22:04:05.678"},
		{"", `"2024-07-02t03:04:05,123456789z"`, "2024-07-01 23:04:05.123456789"},
		{"", `"2024-01-02 03:04:05 +0530"`, "2024-01-01 16:34:05"},
		{"", `"2024-01-02T03:04-08"`, "2024-01-02 06:04:00"},
		{"", `"20240102T030405Z"`, "2024-01-01 22:04:05"},
		{"", `"2024-01-02 03:04:05 UTC"`, "2024-01-01 22:04:05"},
		{"", `"2024-01-02T03:04:05\u002b00:00"`, "2024-01-01 22:04:05"},
		{"", `"2024-03-10T02:30:00"`, "2024-03-10 02:30:00"}, // New York's clocks skip it
		{"", `"2024-01-02"`, "2024-01-02 00:00:00"},
		{"", `20240102`, "2024-01-02 00:00:00"},
		{"epoch_seconds", `1704164645.123456789`, "2024-01-01 22:04:05.123456789"},
		{"epoch_seconds", `-0.25`, "1969-12-31 18:59:59.75"},
		{"EPOCH_MILLIS", `"1704164645678"`, "2024-01-01 22:04:05.678"},
		{"epoch_millis", `1.704164645678E12`, "2024-01-01 22:04:05.678"},
		{"02/Jan/2006:15:04:05 -0700", `"02/Jan/2024:03:04:05 +0100"`, "2024-01-01 21:04:05"},
		{"02.01.2006 15:04", `"02.01.2024 03:04"`, "2024-01-02 03:04:00"},
		{"2006-01-02T15:04:05Z", `"2024-01-02T03:04:05Z"`, "2024-01-01 22:04:05"},
		{time.RFC1123, `"Tue, 02 Jan 2024 03:04:05 GMT"`, "2024-01-01 22:04:05"},
		{"Mon, 02 Jan 2006 15:04:05 GMT", `"Tue, 02 Jan 2024 03:04:05 GMT"`, "2024-01-01 22:04:05"},
		{"2006-01-02 15:04:05 UTC", `"2024-01-02 03:04:05 UTC"`, "2024-01-01 22:04:05"},
		{"[2006-01-02T15:04:05Z]", `"[2024-01-02T03:04:05Z]"`, "2024-01-01 22:04:05"},
		{"2006-01-02 15:04:05 GMT-0700", `"2024-01-02 03:04:05 GMT+0100"`, "2024-01-01 21:04:05"},
		{"2006-01-02-15-04-05", `"2024-01-02-03-04-05"`, "2024-01-02 03:04:05"},
		{"20060102-1504", `"20240102-0304"`, "2024-01-02 03:04:00"},
	} {
		got, err := convert(t, "timestamp", Options{TimeFormat: c.format, Zone: newYork(t)}, c.raw)
		if got != transfer.Timestamp(c.want) {
			t.Errorf("%s gave %#v, %v", c.raw, got, err)
		}
	}
}

func TestAValueThatDoesNotFitSaysWhy(t *testing.T) {
	for _, c := range []struct {
		typ               hivesql.Type
		format, raw, want string
	}{
		{"timestamp", "", `1704164645`, "epoch_seconds or epoch_millis"},
		{"timestamp", "", `"01/02/2024"`, "give the column a format"},
		{"timestamp", "", `"2024-02-30T00:00:00Z"`, "not a time"},
		{"timestamp", "", `"2024-01-02T03:04:05+24:00"`, "not a time"},
		{"timestamp", "", `"2024-01-02T03:04:05.1234567891Z"`, "not a time"},
		{"timestamp", "", `"9999-12-31T23:00:00-01:00"`, "outside the years"},
		{"timestamp", "epoch_seconds", `1704164645678`, "outside the years"},
		{"timestamp", "epoch_nanos", `1.5`, "past the nanosecond"},
		{"timestamp", "epoch_millis", `true`, "not a number"},
		{"timestamp", time.DateTime, `"2024-01-02 03:04:05.1234567891"`, "past the nanosecond"},
		{"timestamp", time.RFC1123, `"Tue, 02 Jan 2024 03:04:05 CST"`, "which offset"},
		{"date", "", `"2024-01-02T03:04:05Z"`, "time of day would be lost"},
		{"tinyint", "", `128`, "out of range"},
		{"decimal(4,1)", "", `1.25`, "lose digits"},
		{"", "", `"\ud83d"`, "lone surrogate"},
		{"", "", `["\ud83d"]`, "lone surrogate"},
		{"array<int>", "", `"[1]"`, "a string does not fit array<int>"},
		{"array<struct<n:int>>", "", `[{},{"n":1.5}]`, `[1].n: "1.5" does not fit int`},
		{"map<int,int>", "", `{"1":1,"01":2}`, "twice"},
	} {
		_, err := convert(t, c.typ, Options{TimeFormat: c.format}, c.raw)
		live.WantError(t, err, c.want)
	}
}

func TestANestedValueTakesWhatItsTypeNames(t *testing.T) {
	const typ = "struct<id:int,at:array<timestamp>,extra:map<string,string>,gone:date>"
	const raw = `{"other":[{"}":"\ud83d"}], "ID":"7", "at":[1500,null], "extra":{"b":{"c": 1},"a":1.50}}`
	const want = `{"id":7,"at":["1970-01-01 00:00:01.5",null],"extra":{"a":"1.50","b":"{\"c\":1}"},"gone":null}`
	if got, err := convert(t, typ, Options{TimeFormat: "epoch_millis"}, raw); got.Text() != want {
		t.Error(got, err)
	}
	if got, err := convert(t, typ, Options{Missing: new("")}, "null"); !got.IsNull() || err != nil {
		t.Errorf("%#v, %v", got, err)
	}
}

func TestAnInstantIsTheSameInEverySpelling(t *testing.T) {
	zone := newYork(t)
	random := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		instant := time.UnixMicro(random.Int64N(2e17) - 5e16)
		written := instant.In(time.FixedZone("", (random.IntN(105)-48)*15*60))
		const layout = "Jan _2 2006 3:04:05.000000PM Z0700"

		for format, raw := range map[string]string{
			"":              `"` + written.Format(time.RFC3339Nano) + `"`,
			layout:          `"` + written.Format(layout) + `"`,
			"epoch_seconds": fmt.Sprint(instant.UnixMicro(), "e-6"),
			"epoch_millis":  fmt.Sprint(instant.UnixMicro(), "e-3"),
			"epoch_micros":  fmt.Sprint(instant.UnixMicro()),
			"epoch_nanos":   fmt.Sprint(instant.UnixMicro(), "000"),
		} {
			got, err := convert(t, "timestamp", Options{TimeFormat: format, Zone: zone}, raw)
			if want := transfer.TimestampOf(instant.In(zone)); got != want {
				t.Fatalf("%s gave %v, not %v: %v", raw, got, want, err)
			}
		}
	}
}

func TestAnyNestedValueArrivesAsItIs(t *testing.T) {
	maker := nestedsample.New(1)
	for range 500 {
		typ := maker.Type(3)
		want := maker.JSON(typ)
		got, err := convert(t, typ.Hive, Options{}, want)
		if err != nil || (got.Text() != want && want != "null") {
			t.Fatalf("%s as %s gave %v, %v", want, typ.Hive, got, err)
		}
	}
}

// What a column has made must pass through it unchanged.
func FuzzValue(f *testing.F) {
	f.Add("timestamp", "", `"2024-01-02T03:04:05,678+0800"`)
	f.Add("map<date,struct<a:timestamp>>", "epoch_millis", `{"0":{"a":1e3,"b":[]}}`)
	f.Fuzz(func(t *testing.T, typ, format, raw string) {
		c, err := NewColumn(hivesql.Type(typ), Options{TimeFormat: format})
		// The scanner refuses any other line before a column sees it.
		if err != nil || !json.Valid([]byte(raw)) || !utf8.ValidString(raw) {
			return
		}
		v, err := c.Value([]byte(strings.TrimSpace(raw)))
		if err != nil || v.IsNull() {
			return
		}

		text := []byte(v.Text())
		if !c.isNested {
			text, _ = json.Marshal(v.Text()) // a string always encodes
		}
		if again, err := convert(t, hivesql.Type(typ), Options{}, string(text)); again != v {
			t.Fatalf("%s gave %#v, and then %#v, %v", raw, v, again, err)
		}
	})
}

// A time that the standard library reads must be the same instant for us.
func FuzzISOTime(f *testing.F) {
	f.Add("2024-01-02T03:04:05.678-03:30")
	f.Fuzz(func(t *testing.T, text string) {
		got, isInstant, err := parseISO(text)
		want, wantErr := time.ParseInLocation(time.RFC3339, text, time.UTC)
		if err == nil && wantErr == nil && (!isInstant || !got.Equal(want)) {
			t.Fatalf("%s gave %v", text, got)
		}
	})
}

// With +01:00 in its layout, package time would put every line in January.
func TestAnOffsetAsPlainTextInALayoutIsRefused(t *testing.T) {
	for _, offset := range []string{"+01:00", "+08:00", ".000+0000", " -0800", " GMT+8", " +0530 MST"} {
		_, err := NewColumn("timestamp", Options{TimeFormat: time.DateTime + offset})
		live.WantError(t, err, "as plain text", "-07:00")
	}
}
