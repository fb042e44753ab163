package hbasesink

import (
	"context"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"weak"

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
		var apply applyFunc = func(context.Context, context.Context, *change) error {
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

func TestABusyKeyLetsGoOfItsAcknowledgedRows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answer := make(chan struct{})
		q := newPutQueue(t.Context(), 1<<20, func(context.Context, context.Context, *change) error {
			<-answer
			return nil
		})
		defer q.close(t.Context())
		defer close(answer)

		var values []weak.Pointer[byte]
		for range 10 {
			value := make([]byte, 1000)
			values = append(values, weak.Make(&value[0]))
			m := hbasemap.Mutation{Key: []byte("busy"), Puts: []hbasemap.CellValue{{Value: value}}}
			if err := q.add(newChange(m)); err != nil {
				t.Fatal(err)
			}
		}
		const acknowledged = 5
		for range acknowledged {
			answer <- struct{}{}
		}
		synctest.Wait()

		runtime.GC()
		for i := 1; i < acknowledged; i++ { // the first stays with the goroutine that it started
			if values[i].Value() != nil {
				t.Errorf("row %d is still in memory", i)
			}
		}
	})
}
