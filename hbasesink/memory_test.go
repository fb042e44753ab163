package hbasesink

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/transfer"
)

func TestRowsKeptForARejectCountAgainstMaxBytes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const maxBytes, rowBytes = 1 << 20, 128 << 10
		schema := transfer.Strings("key", "unmapped")
		mapping := &hbasemap.Mapping{Key: hbasemap.Key{Columns: []string{"key"}}, Cells: hbasemap.Family("cf", "key")}
		var rows []transfer.Row
		for i := range 50 {
			rows = append(rows, transfer.Row{transfer.Int(int64(i)), transfer.String(strings.Repeat("x", rowBytes))})
		}

		var started atomic.Int64
		answer := make(chan struct{})
		apply := func(context.Context, context.Context, *change) error {
			started.Add(1)
			<-answer
			return nil
		}
		begin := func(ctx context.Context, _ transfer.Schema, ledger *transfer.Ledger) (transfer.Run, error) {
			encoder, err := mapping.Encoder(schema)
			queue := newPutQueue(ctx, maxBytes, apply)
			return &run{encoder: encoder, ledger: ledger, queue: queue, close: func() {}}, err
		}
		copied := make(chan error)
		go func() {
			src := transfer.FromSlice(schema, rows)
			_, err := transfer.Copy(t.Context(), transfer.NewSink(begin), src, &transfer.Options{MaxRejects: 1})
			copied <- err
		}()

		synctest.Wait()
		if held := started.Load() * rowBytes; held > maxBytes {
			t.Errorf("the queue holds %d bytes", held)
		}
		close(answer)
		if err := <-copied; err != nil {
			t.Error(err)
		}
	})
}
