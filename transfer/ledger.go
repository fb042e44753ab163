package transfer

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

// Stats counts the rows of a run. After a success, Read = Written + Skipped + Rejected.
type Stats struct {
	Read int64
	// Written is zero until the run ends. After a failure it counts the rows that the sink could not take back.
	Written  int64
	Skipped  int64
	Rejected int64
	// Adjusted counts values, not rows, that were changed under an option such as rounding.
	Adjusted int64
	Elapsed  time.Duration
}

// String returns a one-line summary.
func (s Stats) String() string {
	text := fmt.Sprintf("%d read, %d written, %d skipped, %d rejected", s.Read, s.Written, s.Skipped, s.Rejected)
	if s.Adjusted > 0 {
		text += fmt.Sprintf(", %d values adjusted", s.Adjusted)
	}
	return text
}

// Ledger keeps the counts of one run, and applies its reject limit. [Copy] hands it to the sink.
// It is safe for concurrent use. A nil Ledger counts nothing and allows no rejects.
type Ledger struct {
	schema     Schema // of the rows that the sink gets
	maxRejects int64
	onReject   func(*RowError) error

	mu    sync.Mutex
	stats Stats
}

// AllowsRejects reports whether the run has a reject limit above zero.
func (l *Ledger) AllowsRejects() bool { return l != nil && l.maxRejects > 0 }

// Reject counts a bad row, copies its values and reports it. Past the limit it returns an error that
// wraps bad, and the sink must return that.
func (l *Ledger) Reject(bad *RowError) error {
	if bad.Row = slices.Clone(bad.Row); l != nil {
		bad.label(l.schema)
	}
	if !l.AllowsRejects() {
		return bad
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.stats.Rejected >= l.maxRejects {
		return fmt.Errorf("too many bad rows (the limit is %d): %w", l.maxRejects, bad)
	}
	l.stats.Rejected++
	if l.onReject != nil {
		if err := l.onReject(bad); err != nil {
			return fmt.Errorf("reporting a rejected row: %w", err)
		}
	}
	return nil
}

// Skip counts rows that the sink left out on purpose.
func (l *Ledger) Skip(rows int64) { l.update(func(s *Stats) { s.Skipped += rows }) }

// Adjust counts values that the sink changed because the caller asked for that.
func (l *Ledger) Adjust(values int64) { l.update(func(s *Stats) { s.Adjusted += values }) }

// Kept counts rows that stay written although the run fails. Only a sink that cannot roll back calls it.
func (l *Ledger) Kept(rows int64) { l.update(func(s *Stats) { s.Written += rows }) }

func (l *Ledger) update(change func(*Stats)) {
	if l != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		change(&l.stats)
	}
}

func (l *Ledger) snapshot(start time.Time) Stats {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stats.Elapsed = time.Since(start)
	return l.stats
}
