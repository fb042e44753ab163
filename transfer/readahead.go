package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
)

// A reader fills one of two batches while the other is written.
type reader struct {
	full, free chan *Batch
	cancel     context.CancelFunc
	// These are set before full is closed.
	err      error
	panicked string
}

func readAhead(ctx context.Context, src Source, empty Batch) *reader {
	ctx, cancel := context.WithCancel(ctx)
	r := &reader{full: make(chan *Batch, 2), free: make(chan *Batch, 2), cancel: cancel}
	first, second := empty, empty
	r.free <- &first
	r.free <- &second
	go func() {
		defer close(r.full)
		defer func() {
			if p := recover(); p != nil {
				r.panicked = fmt.Sprintf("%v\n\n%s", p, debug.Stack())
			}
		}()
		r.err = errors.New("transfer: the source ended its goroutine") // stands only after runtime.Goexit
		r.err = r.run(ctx, src)
	}()
	return r
}

func (r *reader) run(ctx context.Context, src Source) error {
	for ctx.Err() == nil {
		select {
		case b := <-r.free:
			b.Reset()
			err := src.Read(ctx, b)
			if err != nil && err != io.EOF {
				return err
			}
			if err == nil || b.Len() > 0 { // rows with io.EOF break the contract, but must not be lost
				r.full <- b
			}
			if err == io.EOF {
				return nil
			}
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// stop waits until the source is no longer in use. A panic moves here, where the caller can recover it.
func (r *reader) stop() {
	r.cancel()
	for range r.full {
		continue
	}
	if r.panicked != "" {
		panic(r.panicked)
	}
}
