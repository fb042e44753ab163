package hbasesink

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/transfer"
)

// rowOverhead stands for the goroutine and the maps that each row in flight has.
const rowOverhead = 2048

type change struct {
	hbasemap.Mutation
	origin transfer.Origin
	weight int64
}

// A flight is the rows that are under way. Each key among them has a goroutine, since gohbase blocks on every put.
type flight struct {
	*cluster
	ctx  context.Context
	stop context.CancelCauseFunc
	room *semaphore.Weighted

	running      sync.WaitGroup
	acknowledged atomic.Int64

	mu      sync.Mutex
	client  client
	waiting map[string][]change // behind the change that is under way for their key
}

func newFlight(ctx context.Context, c *cluster) *flight {
	f := &flight{cluster: c, room: semaphore.NewWeighted(c.MaxBytes), client: c.connect(), waiting: map[string][]change{}}
	f.ctx, f.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	return f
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
	for first, more := true, true; more; first = false {
		if err := f.apply(c, first); err != nil {
			f.stop(fmt.Errorf("writing %v to HBase table %s: %w", c.origin, f.table, err))
			return
		}
		f.acknowledged.Add(1)
		f.room.Release(c.weight)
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
	f.client.Close()
}
