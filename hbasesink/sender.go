package hbasesink

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/tsuna/gohbase"
	"github.com/tsuna/gohbase/hrpc"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
)

const attempts = 5

// gohbase gives up on these, although they pass.
var transient = regexp.MustCompile(`CallDropped|MultiActionResultTooLarge|PleaseHold|CallQueueTooBig|RegionTooBusy|NotServingRegion|RegionMoved`)

type option = func(hrpc.Call) error

// apply makes one change. One that waited for its key goes out at once, or a busy key would crawl.
func (f *flight) apply(c change, batched bool) error {
	options := []option{hrpc.Durability(hrpc.SyncWal)}
	if c.Timestamp != nil {
		options = append(options, hrpc.TimestampUint64(uint64(*c.Timestamp)))
	}
	if !batched {
		options = append(options, hrpc.SkipBatch())
	}
	// Neither may be empty: a delete with no cells deletes the whole row.
	if len(c.Puts) > 0 {
		if err := f.retry(f.put, &c.Mutation, options); err != nil {
			return err
		}
	}
	if len(c.Deletes) > 0 {
		if err := f.retry(f.delete, &c.Mutation, options); err != nil {
			return err
		}
		time.Sleep(2 * time.Millisecond) // a delete also hides later puts of the same millisecond
	}
	return nil
}

func (f *flight) delete(ctx context.Context, hbase client, m *hbasemap.Mutation, options []option) error {
	request, err := hrpc.NewDel(ctx, []byte(f.table), m.Key, byFamily(m.Deletes), options...)
	if err == nil {
		_, err = hbase.Delete(request)
	}
	return err
}

func byFamily(cells []hbasemap.CellValue) map[string]map[string][]byte {
	families := map[string]map[string][]byte{}
	for _, cell := range cells {
		if families[cell.Family] == nil {
			families[cell.Family] = make(map[string][]byte, len(cells))
		}
		families[cell.Family][cell.Qualifier] = cell.Value
	}
	return families
}

func (f *flight) retry(send func(context.Context, client, *hbasemap.Mutation, []option) error, m *hbasemap.Mutation, options []option) error {
	for attempt := 1; ; attempt++ {
		hbase := f.currentClient(nil)
		ctx, cancel := context.WithTimeout(f.wire, f.Timeout)
		err := send(ctx, hbase, m, options)
		cancel()
		switch {
		case err == nil || f.ctx.Err() != nil:
			return err
		case errors.Is(err, context.DeadlineExceeded):
			err = fmt.Errorf("no answer within %v", f.Timeout)
			f.currentClient(hbase)
		case !errors.Is(err, gohbase.ErrClientClosed) && !transient.MatchString(err.Error()):
			return withoutTrace(err)
		}
		if attempt == attempts {
			return fmt.Errorf("%d attempts failed: %w", attempts, withoutTrace(err))
		}
		select {
		case <-f.ctx.Done():
			return f.ctx.Err()
		case <-time.After(50 * time.Millisecond << attempt):
		}
	}
}

// currentClient first replaces a client that has timed out, since one can spin for ever on a dead connection.
func (f *flight) currentClient(timedOut client) client {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.client == timedOut {
		f.client.Close()
		f.client = f.connect()
	}
	return f.client
}
