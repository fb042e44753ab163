package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hivebridge/hivebridge/internal/grace"
	"github.com/hivebridge/hivebridge/internal/pace"
)

// Copy writes all of src to dst and commits, or else aborts. It always closes src.
// A panic in the source or the sink aborts too, and then continues on the caller's goroutine with its value.
func Copy(ctx context.Context, dst Sink, src Source, opts *Options) (stats Stats, err error) {
	defer src.Close()
	ledger := NewLedger(opts)
	if err := ledger.opts.check(); err != nil {
		return Stats{}, err
	}

	f := &flow{src: src, dst: dst, ledger: ledger}
	if err := f.begin(ctx); err != nil {
		return Stats{}, err
	}
	defer func() {
		err = f.abortAfter(ctx, err)
		stats = ledger.Stats()
	}()

	if err := f.pump(ctx, ledger.reportReading); err != nil {
		return stats, err
	}
	// Closing comes first: it can reveal a failure, and it frees a connection that the sink may need.
	if err := errors.Join(src.Close(), ctx.Err()); err != nil {
		return stats, err
	}
	return stats, f.commit(ctx)
}

func (l *Ledger) reportReading() {
	l.Report(Progress{Phase: PhaseReading, Done: l.Stats().Read})
}

func (l *Ledger) batchRows() int { return cmp.Or(l.options().BatchRows, defaultBatchRows) }

// A flow moves rows from one source into one sink. Copy has one, and CopyAll one for each branch.
type flow struct {
	src    Source
	dst    Sink
	ledger *Ledger
	open   bool // the sink has begun, and has not committed
}

func (f *flow) begin(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	schema := f.src.Schema()
	if err := schema.check(); err != nil {
		return err
	}

	f.ledger.schema = schema
	if err := f.dst.Begin(ctx, schema, f.ledger); err != nil {
		return err
	}
	f.open = true
	return nil
}

// pump hands every batch of the source to the sink.
func (f *flow) pump(ctx context.Context, afterBatch func()) error {
	rate := f.ledger.options().RowsPerSecond
	if f.ledger.sinkPaces {
		rate = 0
	}
	pacer := pace.New(rate, f.ledger.batchRows())

	empty := &Batch{schema: f.src.Schema(), limit: pacer.Step, ledger: f.ledger}
	return readAhead(ctx, f.src, empty, func(b *Batch) error {
		if err := pacer.Wait(ctx, b.Len()); err != nil {
			return err
		}
		if b.Len() > 0 {
			f.ledger.locked(func() { f.ledger.accepted += int64(b.Len()) })
			if err := f.dst.Write(ctx, b); err != nil {
				return err
			}
		}
		afterBatch()
		return nil
	})
}

func (f *flow) commit(ctx context.Context) error {
	if err := f.dst.Commit(ctx); err != nil {
		return err
	}
	f.open = false
	f.ledger.countCommit()
	return nil
}

// abortAfter aborts a sink that is still open. It returns the run's error, with any from the clean-up.
func (f *flow) abortAfter(ctx context.Context, err error) error {
	if !f.open {
		return err
	}
	// The sink decides how long its clean-up may take, so it gets a context that has not ended.
	cleanup, cancel := grace.Detach(ctx)
	defer cancel()
	if abortErr := f.dst.Abort(cleanup); abortErr != nil {
		return errors.Join(err, fmt.Errorf("cleaning up: %w", abortErr))
	}
	return err
}
