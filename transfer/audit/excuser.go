package audit

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/audit/internal/meaning"
)

// An excuser finds the rows of [Options.Rejected] on the left side. Its zero value finds none.
//
// It knows a row by its content. By the time of an audit another row may have the same position,
// and to excuse that one could hide a difference.
type excuser struct {
	width   int     // the number of the left side's columns
	audited []*pair // the columns of the key, and those that are compared
	hasRows bool

	// A source may be read on another goroutine than the one that sorts.
	mutex sync.Mutex
	// unseen counts the rejected rows that the left side has not given yet. Each excuses one row, and not its copies.
	unseen map[identity]int

	// unreadable counts the rejected rows that the audit could not read either.
	unreadable int64

	// failure is set once a bad row that is not excused has ended the read.
	failure error
}

// An identity tells a rejected row from others. Only one of its fields is set.
type identity struct {
	values      string // of a row that has the left side's columns
	otherValues string // of a row that has those of an earlier step, such as a Map's input
	raw         string
	origin      transfer.Origin // for a row of which nothing could be read
}

func (e *excuser) expect(rejected []*transfer.RowError, left transfer.Schema, p *plan) {
	e.width = len(left)
	e.audited = slices.Concat(p.key, p.compared)
	e.hasRows = len(rejected) > 0
	e.unseen = make(map[identity]int, len(rejected))
	for _, bad := range rejected {
		e.unseen[e.identify(bad)]++
	}
}

func (e *excuser) identify(bad *transfer.RowError) identity {
	switch {
	case len(bad.Row) > 0:
		return e.identifyRow(bad.Row)
	case bad.Raw != "":
		return identity{raw: bad.Raw}
	}
	return identity{origin: bad.Origin}
}

// identifyRow uses the audit's own rules, since a sink may report a value as it would have stored it: 1.50 for 1.5.
// It leaves out the columns that the audit does, since one such as the time of the load differs on each read.
func (e *excuser) identifyRow(row transfer.Row) identity {
	var form []byte
	if len(row) == e.width {
		for _, c := range e.audited {
			form = c.rule.Append(form, untyped(row[c.positions[leftSide]]))
		}
		return identity{values: string(form)}
	}

	var exact meaning.Rule
	for _, v := range row {
		form = exact.Append(form, untyped(v))
	}
	return identity{otherValues: string(form)}
}

// untyped returns a value as a reject file keeps it.
func untyped(v transfer.Value) transfer.Value {
	if v.IsNull() {
		return v
	}
	return transfer.String(v.Text())
}

// take reports whether a rejected row has that identity and is still unseen. That row is then seen.
func (e *excuser) take(id identity) bool {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.unseen[id] == 0 {
		return false
	}
	e.unseen[id]--
	return true
}

// wasRejected reports whether the job rejected a row that the audit could read.
func (e *excuser) wasRejected(row transfer.Row) bool {
	return e.hasRows && e.take(e.identifyRow(row))
}

// lift returns options under which an excused bad row passes. The caller's limit still holds for all others.
func (e *excuser) lift(callers *transfer.Options) *transfer.Options {
	if !e.hasRows || callers.MaxRejects < 0 { // Copy refuses a negative limit
		return callers
	}

	var others int64
	lifted := *callers
	lifted.MaxRejects = math.MaxInt64
	lifted.OnProgress = func(stats transfer.Stats) { callers.OnProgress(e.recount(stats)) }
	lifted.OnReject = func(bad *transfer.RowError) error {
		if e.take(e.identify(bad)) {
			e.unreadable++
			return nil
		}

		others++
		switch {
		case callers.MaxRejects == 0:
			e.failure = fmt.Errorf("a bad row is not among those that the job rejected: %w", bad)
		case others > callers.MaxRejects:
			e.failure = fmt.Errorf("%w (the limit is %d): %w", transfer.ErrTooManyRejects, callers.MaxRejects, bad)
		case callers.OnReject != nil:
			return callers.OnReject(bad)
		}
		return e.failure
	}
	return &lifted
}

// recount takes the excused bad rows out of those that Copy has counted as rejected.
func (e *excuser) recount(stats transfer.Stats) transfer.Stats {
	stats.Rejected -= e.unreadable
	return stats
}
