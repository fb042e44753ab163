package transfer

import (
	"context"
	"errors"
	"io"
)

var errSourceClosed = errors.New("transfer: the source is closed")

// Upstream is the source that another source wraps. It reads within the same run, so the reject limit,
// the batch size and the counts hold through the wrapper. [Map] and [FlatMap] are built on it.
//
// Embed it, and write a Read that calls [Upstream.Feed]. Write a Schema too if the columns change.
type Upstream struct {
	src   Source
	batch *Batch
	next  int // the first row of batch that has not been fed
	err   error
}

// NewUpstream takes over a source.
func NewUpstream(src Source) *Upstream { return &Upstream{src: src} }

// Schema returns the columns of the wrapped source.
func (u *Upstream) Schema() Schema { return u.src.Schema() }

// Feed calls each with the next rows of the wrapped source, until out is full or no more are at hand.
// For every row, each calls Add, Skip or Reject on out. It may add several rows, and must not keep the Row.
//
// Feed returns what the wrapper's Read should return: nil, io.EOF at the end, or the first error, which stays.
func (u *Upstream) Feed(ctx context.Context, out *Batch, each func(Origin, Row) error) error {
	out.relayed = true
	if u.err == nil {
		u.err = u.feed(ctx, out, each)
	}
	if u.err == io.EOF && out.Len() > 0 {
		return nil // the next call meets the end again
	}
	return u.err
}

func (u *Upstream) feed(ctx context.Context, out *Batch, each func(Origin, Row) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if u.batch == nil || u.next == u.batch.Len() {
		if err := u.refill(ctx, out); err != nil {
			return err
		}
	}

	for ; u.next < u.batch.Len() && !out.Full(); u.next++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := each(u.batch.Origin(u.next), u.batch.Row(u.next)); err != nil {
			return err
		}
	}
	return nil
}

func (u *Upstream) refill(ctx context.Context, out *Batch) error {
	if u.batch == nil || u.batch.ledger != out.ledger {
		u.batch = out.inner(u.src.Schema())
	}
	u.next = 0
	err := u.batch.readFrom(ctx, u.src)
	if err == io.EOF && u.batch.Len() > 0 {
		return nil // rows with io.EOF break the contract, but must not be lost
	}
	return err
}

// Close closes the wrapped source.
func (u *Upstream) Close() error {
	if u.err == nil || u.err == io.EOF {
		u.err = errSourceClosed
	}
	return u.src.Close()
}
