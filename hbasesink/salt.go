package hbasesink

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/tsuna/gohbase/hrpc"

	"github.com/hivebridge/hivebridge/rowkey"
)

const keysSampled = 10

// checkSalt samples the table, since with another number of buckets each row would be stored a second time.
// It looks at the first bucket, and past the last.
func (c *cluster) checkSalt(ctx context.Context, hbase client, salter *rowkey.Salter) error {
	buckets := salter.Ranges("")
	separator := buckets[0].Start[3:]
	for _, r := range []rowkey.Range{buckets[0], {Start: buckets[len(buckets)-1].Stop, Stop: []byte(":")}} {
		request, err := hrpc.NewScanRange(ctx, []byte(c.table), r.Start, r.Stop,
			hrpc.NumberOfRows(keysSampled), hrpc.MaxResultsPerColumnFamily(1), hrpc.CloseScanner())
		if err != nil {
			return err
		}
		scanner := hbase.Scan(request)
		for range keysSampled {
			row, err := scanner.Next()
			if err == io.EOF {
				break
			} else if err != nil {
				return withoutTrace(err)
			}
			key := row.Cells[0].Row
			prefix, _, _ := bytes.Cut(key, separator)
			if _, notSalted := strconv.Atoi(string(prefix)); notSalted == nil && len(prefix) == 3 {
				if _, _, err := salter.Parse(key, 1); err != nil {
					return fmt.Errorf("it holds the key %.60q, which was not made with %d buckets", key, len(buckets))
				}
			}
		}
	}
	return nil
}
