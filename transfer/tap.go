package transfer

import (
	"context"
	"io"
)

// A tap is the source at the head of a branch. It copies the batches that CopyAll offers.
type tap struct {
	schema  Schema
	offered chan *Batch   // closed at the end of the source
	copied  chan struct{} // answers each offer
	stopped chan struct{} // closed when the branch reads no more
	// run ends when any part of the run fails. A Shape may read with another context, which does not.
	run context.Context

	batch *Batch // on offer, and partly copied
	next  int    // its first row that has not been copied
}

func newTap(schema Schema) *tap {
	return &tap{
		schema:  schema,
		run:     context.Background(),
		offered: make(chan *Batch),
		copied:  make(chan struct{}, 1),
		stopped: make(chan struct{}),
	}
}

func (t *tap) offer(b *Batch) {
	select {
	case t.offered <- b:
	case <-t.stopped:
	}
}

func (t *tap) awaitCopy() {
	select {
	case <-t.copied:
	case <-t.stopped:
	}
}

func (t *tap) end()  { close(t.offered) }
func (t *tap) stop() { close(t.stopped) }

func (t *tap) Schema() Schema { return t.schema }
func (t *tap) Close() error   { return nil }

func (t *tap) Read(ctx context.Context, b *Batch) error {
	if t.batch == nil {
		select {
		case t.batch = <-t.offered:
		case <-ctx.Done():
			return ctx.Err()
		case <-t.run.Done():
			return t.run.Err()
		}
		if t.batch == nil {
			return io.EOF
		}
		t.next = 0
	}

	for ; t.next < t.batch.Len() && !b.Full(); t.next++ {
		b.Add(t.batch.Origin(t.next), t.batch.Row(t.next))
	}
	if t.next == t.batch.Len() {
		t.batch = nil
		t.copied <- struct{}{}
	}
	return nil
}
