package hbasesink

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/transfer"
)

const (
	// rowOverhead stands for the goroutine and the maps that each row in flight has.
	rowOverhead = 2048
	// firstWindow is how many rows start at once. Each asks hbase:meta for its region, until gohbase knows that.
	firstWindow = 64
)

type change struct {
	hbasemap.Mutation
	origin transfer.Origin
	weight int64
}

// A flight is the rows that are under way. Each key among them has a goroutine, since gohbase blocks on every put.
type flight struct {
	*cluster
	ctx    context.Context // once it ends, no change starts
	stop   context.CancelCauseFunc
	wire   context.Context // of the calls under way
	cut    context.CancelFunc
	room   *semaphore.Weighted
	window chan struct{} // a token for each row that may start; each that lands gives two

	running      sync.WaitGroup
	acknowledged atomic.Int64

	mu      sync.Mutex
	client  client
	waiting map[string][]change // behind the change that is under way for their key
}

func newFlight(ctx context.Context, c *cluster) *flight {
	f := &flight{cluster: c, room: semaphore.NewWeighted(c.MaxBytes), client: c.connect(), waiting: map[string][]change{}}
	f.ctx, f.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	f.wire, f.cut = withGrace(f.ctx)
	f.window = make(chan struct{}, math.MaxInt32)
	f.widen(firstWindow)
	return f
}

func (f *flight) widen(rows int) {
	for range rows {
		select {
		case f.window <- struct{}{}:
		default:
		}
	}
}

// stopWith ends the flight if ctx ends before the result is called.
func (f *flight) stopWith(ctx context.Context) func() bool {
	return context.AfterFunc(ctx, func() { f.stop(ctx.Err()) })
}

func (f *flight) add(c change) error {
	c.weight = rowOverhead
	for _, cell := range c.Puts {
		c.weight += int64(len(c.Key) + len(cell.Qualifier) + len(cell.Value))
	}
	if c.weight = min(c.weight, f.MaxBytes); f.room.Acquire(f.ctx, c.weight) != nil {
		return context.Cause(f.ctx)
	}
	select {
	case <-f.window:
	case <-f.ctx.Done():
		return context.Cause(f.ctx)
	}
	key := string(c.Key)
	f.mu.Lock()
	defer f.mu.Unlock()
	if queue, busy := f.waiting[key]; busy {
		f.waiting[key] = append(queue, c)
		return nil
	}
	f.waiting[key] = nil
	f.running.Go(func() { f.drain(key, c) })
	return nil
}

func (f *flight) drain(key string, c change) {
	for first, more := true, true; more && f.ctx.Err() == nil; first = false {
		if err := f.apply(c, first); err != nil {
			f.stop(fmt.Errorf("writing %v to HBase table %s: %w", c.origin, f.table, err))
			return
		}
		f.acknowledged.Add(1)
		f.room.Release(c.weight)
		f.widen(2)
		f.mu.Lock()
		queue := f.waiting[key]
		if more = len(queue) > 0; more {
			c, f.waiting[key] = queue[0], queue[1:]
		} else {
			delete(f.waiting, key)
		}
		f.mu.Unlock()
	}
}

func (f *flight) wait() error {
	f.running.Wait()
	return context.Cause(f.ctx)
}

func (f *flight) close() {
	f.stop(context.Canceled)
	f.running.Wait()
	f.cut()
	f.client.Close()
}
