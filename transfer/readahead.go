package transfer

import (
	"context"
	"io"
)

// readAhead calls use with each batch of src, on this goroutine, while another goroutine reads the next.
// It uses two batches: empty, and another like it. When it returns, the source is no longer in use.
func readAhead(ctx context.Context, src Source, empty *Batch, use func(*Batch) error) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	r := &reader{src: src, filled: make(chan *Batch, 2), free: make(chan *Batch, 2)}
	r.free <- empty
	r.free <- empty.inner(empty.schema)
	reading := startTask(
		func() error { return r.run(ctx) },
		func(*task) { close(r.filled) },
	)
	defer func() {
		cancel()
		readErr := reading.wait()
		if err == nil {
			err = readErr
		}
	}()

	for b := range r.filled {
		if err := use(b); err != nil {
			return err
		}
		b.Reset()
		r.free <- b
	}
	return nil
}

// A reader fills one of two batches while the other is in use.
type reader struct {
	src    Source
	filled chan *Batch
	free   chan *Batch
}

func (r *reader) run(ctx context.Context) error {
	for {
		b, err := r.takeFree(ctx)
		if err != nil {
			return err
		}

		err = b.readFrom(ctx, r.src)
		if err == io.EOF {
			if b.Len() > 0 { // rows with io.EOF break the contract, but must not be lost
				r.filled <- b
			}
			return nil
		}
		if err != nil {
			return err
		}

		huge := b.lastRowBytes() >= batchBytes
		r.filled <- b
		if huge { // reading ahead would hold a second row of that size
			if err := r.awaitIdle(ctx); err != nil {
				return err
			}
		}
	}
}

func (r *reader) takeFree(ctx context.Context) (*Batch, error) {
	select {
	case b := <-r.free:
		return b, ctx.Err()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// awaitIdle returns when both batches are free.
func (r *reader) awaitIdle(ctx context.Context) error {
	first, err := r.takeFree(ctx)
	if err != nil {
		return err
	}
	second, err := r.takeFree(ctx)
	if err != nil {
		return err
	}
	r.free <- first
	r.free <- second
	return nil
}
