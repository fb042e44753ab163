package transfer

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/hivebridge/hivebridge/internal/grace"
)

// Run is what a sink made by [NewSink] does between Begin and its end. It may also be a [Stager].
// Its methods are called in order, and after one has failed, only Close is.
type Run interface {
	// Write takes a batch, and does not keep it.
	Write(context.Context, *Batch) error
	// Commit makes all the rows visible.
	Commit(context.Context) error
	// Close frees what the run holds, and undoes it unless it has committed. It is called once.
	// Its context lasts a little longer than that of the run, so that it can work after a cancellation.
	Close(context.Context) error
}

// BeginFunc starts a [Run], under the rules of a sink's Begin.
type BeginFunc func(context.Context, Schema, *Ledger) (Run, error)

// Lifecycle is a [Sink] and a [Stager] that keeps the rules on the order of calls, so that a [Run] need not.
// Every sink of this module is built on one.
type Lifecycle struct {
	begin  BeginFunc
	inUse  atomic.Bool
	active *activeRun
}

type activeRun struct {
	Run
	ctx     context.Context // that of Begin
	ledger  *Ledger
	staged  bool
	failure error
}

var (
	errInUse    = errors.New("transfer: the sink is in use by another run")
	errNotBegun = errors.New("transfer: the sink has no run: Begin has not succeeded")
	errStaged   = errors.New("transfer: the sink is staged, and takes no more rows")
)

// NewSink returns a sink that calls begin for each run.
func NewSink(begin BeginFunc) *Lifecycle { return &Lifecycle{begin: begin} }

// Begin implements [Sink].
func (l *Lifecycle) Begin(ctx context.Context, schema Schema, ledger *Ledger) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !l.inUse.CompareAndSwap(false, true) {
		return errInUse
	}
	defer func() {
		if l.active == nil {
			l.inUse.Store(false)
		}
	}()

	run, err := l.begin(ctx, schema, ledger)
	if err != nil {
		return err
	}
	l.active = &activeRun{Run: run, ctx: ctx, ledger: ledger}
	return nil
}

// step makes one call on a run that is in good order, and remembers its failure.
func (l *Lifecycle) step(ctx context.Context, call func(*activeRun) error) error {
	run := l.active
	if run == nil {
		return errNotBegun
	}
	if run.failure != nil {
		return fmt.Errorf("transfer: the sink's run has already failed: %w", run.failure)
	}

	run.failure = ctx.Err()
	if run.failure == nil {
		run.failure = call(run)
	}
	return run.failure
}

// Write implements [Sink].
func (l *Lifecycle) Write(ctx context.Context, b *Batch) error {
	return l.step(ctx, func(run *activeRun) error {
		if run.staged {
			return errStaged
		}
		return run.Write(ctx, b)
	})
}

// Stage implements [Stager].
func (l *Lifecycle) Stage(ctx context.Context) error {
	return l.step(ctx, func(run *activeRun) error { return run.stage(ctx) })
}

func (r *activeRun) stage(ctx context.Context) error {
	stager, ok := r.Run.(Stager)
	needed := ok && !r.staged
	r.staged = true
	if !needed {
		return nil
	}
	return stager.Stage(ctx)
}

// Commit implements [Sink]. It stages the run first, if that has not been done.
func (l *Lifecycle) Commit(ctx context.Context) error {
	err := l.step(ctx, func(run *activeRun) error {
		if err := run.stage(ctx); err != nil {
			return err
		}
		return run.Commit(ctx)
	})
	if l.active == nil {
		return err
	}

	// The outcome is settled, so a failure to clean up must not change it.
	logger := l.active.ledger.Logger()
	if closeErr := l.Abort(ctx); closeErr != nil {
		logger.WarnContext(ctx, "the sink could not clean up", "cause", closeErr)
	}
	return err
}

// Abort implements [Sink].
func (l *Lifecycle) Abort(ctx context.Context) error {
	run := l.active
	if run == nil {
		return nil
	}
	l.active = nil
	defer l.inUse.Store(false)

	// The clean-up is hurried once either context has ended.
	either, cancelEither := context.WithCancel(ctx)
	defer cancelEither()
	stop := context.AfterFunc(run.ctx, cancelEither)
	defer stop()

	cleanup, cancel := grace.Cleanup(either)
	defer cancel()
	return run.Close(cleanup)
}
