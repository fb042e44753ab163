package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hivebridge/hivebridge/internal/blame"
	"github.com/hivebridge/hivebridge/internal/grace"
)

// Branch is one target of [CopyAll], with the steps that lead to it. It needs only a Sink.
// Branches run side by side, so their functions must not share variables without a lock.
type Branch struct {
	// Name stands for the branch in errors and rejected rows. The default is "branch 1", and so on.
	Name string
	Sink Sink

	// Shape, if set, wraps the rows of the source, for instance in a [FlatMap].
	Shape func(Source) Source
	// Columns and Map are a [Map] step, which follows Shape. A Map that returns [ErrSkip] is a filter.
	Columns Schema
	Map     MapFunc
}

func (b *Branch) source(src Source) Source {
	if b.Shape != nil {
		src = b.Shape(src)
	}
	if b.Columns != nil || b.Map != nil {
		src = Map(src, b.Columns, b.Map)
	}
	return src
}

// CopyAll reads src once, and gives every row to every branch. It returns each branch's counts, in order,
// and always closes src.
//
// The targets fail together as far as they can. Every sink that is a [Stager] is staged before any commits,
// and a failure until then aborts them all. MySQL sinks on one *sql.DB share one transaction. The sinks then
// commit in order, so put first the one whose commit is likeliest to fail. If a commit fails after another
// has succeeded, the error is a [*PartialCommitError].
//
// The run has one reject limit. A row that the source rejects counts against it once, and shows in the
// counts of every branch. A row that a branch rejects still reaches the others. OnProgress gets the sums.
func CopyAll(ctx context.Context, src Source, opts *Options, branches ...Branch) (stats []Stats, err error) {
	defer src.Close()
	stats = make([]Stats, len(branches))
	f, err := newFanOut(src, opts, branches)
	if err != nil {
		return stats, err
	}
	defer func() {
		for i, branch := range f.branches {
			_ = branch.src.Close() // a run that got as far as its commit has checked this
			err = branch.abortAfter(ctx, err)
			stats[i] = branch.ledger.Stats()
		}
	}()

	if err := f.begin(ctx); err != nil {
		return stats, err
	}
	if err := f.pump(ctx); err != nil {
		return stats, err
	}
	// Closing comes first: it can reveal a failure, and it frees a connection that a sink may need.
	if err := errors.Join(src.Close(), ctx.Err()); err != nil {
		return stats, err
	}
	if err := f.stage(ctx); err != nil {
		return stats, err
	}
	return stats, f.commit(ctx)
}

// A fanOut is one run of CopyAll.
type fanOut struct {
	src      Source
	ledger   *Ledger
	branches []*branchFlow
}

// A branchFlow is a flow whose source starts with the rows that the fanOut offers.
type branchFlow struct {
	flow
	tap *tap
}

// named puts the branch's name before its error. A sink that shares a transaction can fail for another branch.
func (b *branchFlow) named(err error) error {
	owner, found := blame.Find[*Ledger](err)
	if !found || owner == nil || owner.parent != b.ledger.parent {
		owner = b.ledger
	}
	return fmt.Errorf("%s: %w", owner.branch, err)
}

func newFanOut(src Source, opts *Options, branches []Branch) (*fanOut, error) {
	f := &fanOut{src: src, ledger: NewLedger(opts)}
	if err := errors.Join(f.ledger.opts.check(), src.Schema().check()); err != nil {
		return nil, err
	}
	if len(branches) == 0 {
		return nil, errors.New("transfer: CopyAll needs a branch")
	}

	for i, branch := range branches {
		name := cmp.Or(branch.Name, fmt.Sprint("branch ", i+1))
		if branch.Sink == nil {
			return nil, fmt.Errorf("transfer: %s has no Sink", name)
		}
		tap := newTap(src.Schema())
		f.branches = append(f.branches, &branchFlow{
			flow: flow{src: branch.source(tap), dst: branch.Sink, ledger: f.ledger.newBranch(name)},
			tap:  tap,
		})
	}
	return f, nil
}

func (f *fanOut) begin(ctx context.Context) error {
	for _, branch := range f.branches {
		if err := branch.begin(ctx); err != nil {
			return branch.named(err)
		}
	}
	return nil
}

// pump runs each branch on its own goroutine, and offers them the batches of the source.
func (f *fanOut) pump(parent context.Context) (err error) {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	// The first failure stops the rest, whose errors then only say that they were cancelled.
	failures := make(chan error, len(f.branches)+1)
	fail := func(err error) {
		failures <- err
		cancel()
	}

	var running []*task
	for _, branch := range f.branches {
		running = append(running, branch.start(ctx, fail))
	}
	complete := false
	defer func() {
		if !complete {
			cancel() // also after a panic
		}
		waitForAll(running)
		if len(failures) > 0 {
			err = <-failures
		}
	}()

	empty := &Batch{schema: f.src.Schema(), limit: f.ledger.batchRows(), ledger: f.ledger}
	if err := readAhead(ctx, f.src, empty, f.offer); err != nil {
		fail(err)
		return err
	}
	for _, branch := range f.branches {
		branch.tap.end()
	}
	complete = true
	return nil
}

func (b *branchFlow) start(ctx context.Context, fail func(error)) *task {
	b.tap.run = ctx
	work := func() error {
		if err := b.pump(ctx, func() {}); err != nil {
			return err
		}
		return b.src.Close()
	}
	return startTask(work, func(t *task) {
		if t.err != nil {
			fail(b.named(t.err))
		}
		b.tap.stop()
	})
}

// waitForAll continues a task's panic only once no other task is running.
func waitForAll(tasks []*task) {
	for _, t := range tasks {
		<-t.done
	}
	for _, t := range tasks {
		_ = t.wait() // each task has reported its own error
	}
}

// offer returns once every branch has copied the batch, or has ended.
func (f *fanOut) offer(b *Batch) error {
	for _, branch := range f.branches {
		branch.tap.offer(b)
	}
	for _, branch := range f.branches {
		branch.tap.awaitCopy()
	}
	f.ledger.reportReading()
	return nil
}

func (f *fanOut) stage(ctx context.Context) error {
	for _, branch := range f.branches {
		stager, ok := branch.dst.(Stager)
		if !ok {
			continue
		}
		if err := stager.Stage(ctx); err != nil {
			return branch.named(err)
		}
	}
	return ctx.Err()
}

func (f *fanOut) commit(ctx context.Context) error {
	for i, branch := range f.branches {
		commit := branch.commit
		if i > 0 {
			commit = branch.commitDespiteCancellation
		}
		if err := commit(ctx); err != nil {
			return f.withCommitted(branch.named(err))
		}
	}
	return nil
}

// commitDespiteCancellation is for the branches after the first, since stopping between them splits the run.
func (b *branchFlow) commitDespiteCancellation(ctx context.Context) error {
	extended, cancel := grace.Extend(ctx)
	defer cancel()
	err := b.commit(extended)
	if err != nil && ctx.Err() != nil && !errors.Is(err, ctx.Err()) {
		return fmt.Errorf("%w: %w", ctx.Err(), err)
	}
	return err
}

// withCommitted wraps err in a PartialCommitError if any branch has committed.
// It asks the ledgers, since a shared transaction commits a branch before its turn.
func (f *fanOut) withCommitted(err error) error {
	var committed []string
	for _, branch := range f.branches {
		if branch.ledger.isCommitted() {
			committed = append(committed, branch.ledger.branch)
		}
	}
	if committed == nil {
		return err
	}
	return &PartialCommitError{Committed: committed, Err: err}
}
