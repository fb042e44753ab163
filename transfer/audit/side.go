package audit

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/hivebridge/hivebridge/internal/disksort"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/audit/internal/packed"
)

// A side sorts the rows of one source. It is the transfer.Run into which they are copied.
//
// A row is sorted by the normal form of its key. With that go a mark, and then its values as they came,
// those of the key first.
type side struct {
	index   int
	src     transfer.Source
	plan    *plan
	sorter  *disksort.Sorter
	excuser excuser

	key, values []byte // of the row at hand

	// These are set once the source has been read.
	sorted *disksort.Cursor
	stats  transfer.Stats
}

// The marks of a sorted row.
const (
	plainRow    byte = iota
	rejectedRow      // one of Options.Rejected
)

// readBoth sorts both sides at once. Neither waits for the other, so a server never waits for a slower one.
// The first failure stops both. A source's panic continues on the caller's goroutine, as in transfer.Copy.
func readBoth(ctx context.Context, sides [2]*side, w *watcher) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var (
		running      sync.WaitGroup
		firstFailure sync.Once
		failure      error
		panics       [2]any
		stacks       [2][]byte
	)
	for i, s := range sides {
		running.Go(func() {
			err := errors.New("the source ended its goroutine") // stands if read never returns
			defer func() {
				panics[i] = recover()
				if err != nil {
					stacks[i] = debug.Stack()
					firstFailure.Do(func() { failure = fmt.Errorf("the %s side: %w", sideNames[i], err) })
					cancel()
				}
			}()
			err = s.read(ctx, w)
		})
	}
	running.Wait()

	for i, value := range panics {
		if value != nil {
			continuePanic(value, stacks[i])
		}
	}
	return failure
}

// continuePanic gives recover the very value, while a crash also prints where the panic began.
func continuePanic(value any, stack []byte) {
	defer func() { panic(value) }()
	panic("audit: the panic below began in " + string(stack))
}

func (s *side) read(ctx context.Context, w *watcher) error {
	sink := transfer.NewSink(func(context.Context, transfer.Schema, *transfer.Ledger) (transfer.Run, error) {
		return s, nil
	})
	stats, err := transfer.Copy(ctx, sink, s.src, s.excuser.lift(w.optionsFor(s.index)))
	s.stats = s.excuser.recount(stats)
	w.record(s.index, s.stats)
	if failure := s.excuser.failure; failure != nil {
		return failure // Copy words it as a failure of OnReject
	}
	return err
}

func (s *side) Write(_ context.Context, b *transfer.Batch) error {
	for i := range b.Len() {
		s.encode(b.Row(i))
		if err := s.sorter.Add(s.key, s.values); err != nil {
			return fmt.Errorf("%w: the SpoolDir option names another folder", err)
		}
	}
	return nil
}

func (s *side) encode(row transfer.Row) {
	mark := plainRow
	if s.excuser.wasRejected(row) {
		mark = rejectedRow
	}

	s.key = s.key[:0]
	s.values = append(s.values[:0], mark)
	for _, c := range s.plan.key {
		v := row[c.positions[s.index]]
		s.key = c.rule.Append(s.key, v)
		s.values = packed.Append(s.values, v)
	}
	for _, c := range s.plan.compared {
		s.values = packed.Append(s.values, row[c.positions[s.index]])
	}
}

func (s *side) Commit(ctx context.Context) (err error) {
	s.sorted, err = s.sorter.Sort(ctx)
	return err
}

// Close leaves the sorter open, since its rows are still to be compared.
func (s *side) Close(context.Context) error {
	s.key = nil
	s.values = nil
	return nil
}
