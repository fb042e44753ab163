package transfer

import (
	"fmt"
	"time"
)

// Stats counts the rows of a run. Each row is counted where the thing happens to it.
//
// After a success, Read = Written + Skipped + Rejected, unless a step makes more rows than it takes.
// A row that [FlatMap] turns into three is read once and written three times. A row that goes to two
// sinks is written twice: [CopyAll] gives each branch its own Stats, in which the sum holds again.
type Stats struct {
	// Read counts the rows that came from outside, good or bad, before any step changed them.
	Read int64
	// Written counts the rows that the sink has stored. It is zero until the commit.
	// After a failure it counts the rows that the sink could not take back.
	Written  int64
	Skipped  int64
	Rejected int64
	// Adjusted counts values, not rows, that were changed under an option such as rounding.
	Adjusted int64
	Elapsed  time.Duration

	// Progress says where a run is, for [Options.OnProgress]. It is zero in a run's result.
	Progress Progress
}

// Progress is how far a run has come within its present phase.
type Progress struct {
	Phase Phase
	// Done and Total are rows. Total is zero where it is not known, as while reading.
	Done  int64
	Total int64
}

// Phase is what a run is doing.
type Phase string

// The phases, in order. A sink that writes rows as they come has no PhaseWriting.
const (
	PhaseReading    Phase = "reading"    // rows flow from the source to the sink
	PhaseWriting    Phase = "writing"    // the sink sends the rows that it held back
	PhaseCommitting Phase = "committing" // the sink makes them visible
)

// String returns a one-line summary.
func (s Stats) String() string {
	text := fmt.Sprintf("%d read, %d written, %d skipped, %d rejected", s.Read, s.Written, s.Skipped, s.Rejected)
	if s.Adjusted > 0 {
		text += fmt.Sprintf(", %d values adjusted", s.Adjusted)
	}
	return text
}

// addOutcomes adds what became of rows in another part of the run.
func (s *Stats) addOutcomes(other Stats) {
	s.Written += other.Written
	s.Skipped += other.Skipped
	s.Rejected += other.Rejected
	s.Adjusted += other.Adjusted
}
