package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/time/rate"
)

// abortTimeout bounds the clean-up, which must run even when the caller's context is over.
const abortTimeout = 30 * time.Second

// Options tunes Copy. Nil means no rejects and no rate limit.
type Options struct {
	// MaxRejects is how many bad rows may be left out. One more fails the run.
	MaxRejects int64
	// OnReject gets each rejected row once. Calls never overlap. An error fails the run.
	OnReject func(*RowError) error
	// OnProgress is called after each batch, on the goroutine that called Copy.
	OnProgress func(Stats)
	// RowsPerSecond limits the rate at which rows reach the sink.
	RowsPerSecond float64
	// BatchRows is the most rows in a batch. The default is 1,000.
	BatchRows int
}

// Copy writes all of src to dst and commits, or else aborts. It always closes src.
// A panic in the source or the sink aborts too, and then continues on the caller's goroutine.
func Copy(ctx context.Context, dst Sink, src Source, opts *Options) (stats Stats, err error) {
	defer src.Close()
	var o Options
	if opts != nil {
		o = *opts
	}
	if o.MaxRejects < 0 || o.RowsPerSecond < 0 || o.BatchRows < 0 {
		return Stats{}, errors.New("transfer: MaxRejects, RowsPerSecond and BatchRows cannot be negative")
	}
	if err := ctx.Err(); err != nil {
		return Stats{}, err
	}
	start, ledger := time.Now(), &Ledger{schema: src.Schema(), maxRejects: o.MaxRejects, onReject: o.OnReject}
	if err := dst.Begin(ctx, src.Schema(), ledger); err != nil {
		return Stats{}, err
	}
	committed := false
	defer func() {
		if !committed {
			cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), abortTimeout)
			defer cancel()
			if abortErr := dst.Abort(cleanup); abortErr != nil {
				err = errors.Join(err, fmt.Errorf("cleaning up: %w", abortErr))
			}
		}
		if stats = ledger.snapshot(start); committed {
			stats.Written = stats.Read - stats.Skipped - stats.Rejected
		}
	}()
	if err := pump(ctx, dst, src, o, ledger, start); err != nil {
		return stats, err
	}
	// Closing comes first: it can reveal a failure, and it frees a connection that the sink may need.
	if err := errors.Join(src.Close(), ctx.Err()); err != nil {
		return stats, err
	}
	err = dst.Commit(ctx)
	committed = err == nil
	return stats, err
}

func pump(ctx context.Context, dst Sink, src Source, o Options, ledger *Ledger, start time.Time) error {
	rows, limiter := defaultBatchRows, rate.NewLimiter(rate.Inf, 0)
	if o.BatchRows > 0 {
		rows = o.BatchRows
	}
	if o.RowsPerSecond > 0 {
		rows = int(max(1, min(float64(rows), o.RowsPerSecond/10))) // small steps make an even pace
		limiter = rate.NewLimiter(rate.Limit(o.RowsPerSecond), rows)
	}
	ahead := readAhead(ctx, src, Batch{schema: src.Schema(), limit: rows, ledger: ledger})
	defer ahead.stop()
	for b := range ahead.full {
		ledger.update(func(s *Stats) { s.Read += int64(b.Len()) })
		// A source may overfill a batch, and the limiter refuses more than its burst at once.
		for left := b.Len(); left > 0; left -= rows {
			if err := limiter.WaitN(ctx, min(left, rows)); err != nil {
				return cmp.Or(ctx.Err(), fmt.Errorf("%w: the rate limit leaves no time for the next rows", context.DeadlineExceeded))
			}
		}
		if b.Len() > 0 {
			if err := dst.Write(ctx, b); err != nil {
				return err
			}
		}
		if o.OnProgress != nil {
			o.OnProgress(ledger.snapshot(start))
		}
		ahead.free <- b
	}
	return ahead.err
}
