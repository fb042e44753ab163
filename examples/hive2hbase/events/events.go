// Package events is the job of hive2hbase: device events from Hive to HBase, under salted keys.
package events

import (
	"context"
	"fmt"
	"slices"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/rowkey"
	"github.com/hivebridge/hivebridge/transfer"
)

// Columns are the event's columns, in the letter case that their cells have.
var Columns = []string{
	"deviceId", "shortappkey", "province", "city", "factory", "phoneOS", "networkType", "deviceScreenStr",
	"operateTypeStr", "appKey", "user_name", "user_sex", "user_age", "user_education", "user_occupation",
	"source_channel", "urlTime",
}

// Clean skips an event without a device, and writes "null" for any other blank.
func Clean(_ context.Context, dst, src *transfer.Record) error {
	if rowkey.IsBlank(src.Get("deviceId").Text()) {
		return transfer.ErrSkip
	}
	for i, v := range dst.Row() {
		if rowkey.IsBlank(v.Text()) {
			dst.Row()[i] = transfer.String("null")
		}
	}
	return nil
}

// Mapping stores every column but shortappkey, with urlTime as time.
func Mapping(key []string, family string, buckets int) (*hbasemap.Mapping, error) {
	salter, err := rowkey.New(buckets, nil)
	if err != nil {
		return nil, err
	}
	for _, name := range key {
		if _, err := transfer.Strings(Columns...).Index(name); err != nil {
			return nil, fmt.Errorf("the key: %w", err)
		}
	}

	isAppKey := func(column string) bool { return column == "shortappkey" }
	cells := hbasemap.Family(family, slices.DeleteFunc(slices.Clone(Columns), isAppKey)...)
	cells[len(cells)-1].Qualifier = "time" // that of urlTime
	return &hbasemap.Mapping{Key: hbasemap.Key{Columns: key, Salter: salter}, Cells: cells}, nil
}
