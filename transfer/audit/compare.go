package audit

import (
	"cmp"
	"context"
	"errors"

	"github.com/hivebridge/hivebridge/internal/disksort"
	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/transfer"
)

// ErrRowsLeftOut means that bad rows were left out under a reject limit, so that the audit cannot tell
// whether the sides are equal.
var ErrRowsLeftOut = errors.New("bad rows were left out of the audit")

// Compare reads both sources to their ends, and reports where they differ. It always closes them.
// They are read at the same time, each at its own pace, so they must not share a connection.
//
// The key names the columns that identify a row. With no key, whole rows are compared. A row may then occur
// several times, as long as both sides have it equally often.
//
// Differences are no error: ask [Report.Equal]. An error means that the audit could not tell.
// The report is then nil, except with [ErrRowsLeftOut], where it covers the rows that were read.
func Compare(ctx context.Context, left, right transfer.Source, key []string, opts *Options) (*Report, error) {
	defer left.Close()
	defer right.Close()
	opts = cmp.Or(opts, &Options{})

	p, err := newPlan(left, right, key, opts)
	if err != nil {
		return nil, err
	}

	var sides [2]*side
	for i, src := range []transfer.Source{left, right} {
		sorter := disksort.New(opts.SpoolDir, cmp.Or(opts.memory, sortMemory))
		defer sorter.Close()
		sides[i] = &side{index: i, src: src, plan: p, sorter: sorter}
	}
	sides[leftSide].excuser.expect(opts.Rejected, left.Schema(), p)

	watcher := newWatcher(opts.Reading)
	if err := readBoth(ctx, sides, watcher); err != nil {
		return nil, err
	}

	t := newTally(p, sides, opts)
	if err := join(ctx, p, sides, t, watcher); err != nil {
		return nil, err
	}

	report := t.finish()
	if rejected := report.rejected(); rejected > 0 {
		return report, errkind.Errorf(ErrRowsLeftOut,
			"%s could not be read, so the sides cannot be compared in full", count(rejected, "row"))
	}
	return report, nil
}
