package events_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/examples/hive2hbase/events"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func TestCleanSkipsEventsWithoutADeviceAndFillsBlanks(t *testing.T) {
	src := transfertest.NewSource(transfer.Strings("deviceid", "shortappkey", "city"),
		transfertest.Row("dev1", " ", "杭州"),
		transfertest.Row("\u3000", "app01", "x"),
		transfer.Row{transfer.String("dev2"), transfer.String("app01"), transfer.Null()},
	)
	var sink transfertest.Sink
	stats, err := transfer.Copy(t.Context(), &sink, transfer.Map(src, nil, events.Clean), nil)
	if err != nil || stats.Skipped != 1 || fmt.Sprint(sink.Rows) != "[[dev1 null 杭州] [dev2 app01 null]]" {
		t.Error(sink.Rows, stats, err)
	}
}

func TestCellsAreThoseOfTheFlinkJob(t *testing.T) {
	mapping, err := events.Mapping([]string{"shortappkey", "deviceId"}, "cf", 50)
	if err != nil {
		t.Fatal(err)
	}
	asInHive := strings.Fields(strings.ToLower(strings.Join(events.Columns, " ")))
	encoder, err := mapping.Encoder(transfer.Strings(asInHive...))
	if err != nil {
		t.Fatal(err)
	}
	got, err := encoder.Encode(transfertest.Row(strings.Fields("dev1 app01 a b c d e f g h i j k l m n o")...))
	const want = `"004|app01|dev1" cf:deviceId="dev1" cf:province="a" cf:city="b" cf:factory="c" ` +
		`cf:phoneOS="d" cf:networkType="e" ` +
		`cf:deviceScreenStr="f" cf:operateTypeStr="g" cf:appKey="h" cf:user_name="i" cf:user_sex="j" cf:user_age="k" ` +
		`cf:user_education="l" cf:user_occupation="m" cf:source_channel="n" cf:time="o"`
	if got.String() != want {
		t.Error(got, err)
	}
}
