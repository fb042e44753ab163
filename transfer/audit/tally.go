package audit

import "cmp"

// maxBytesShown limits the values that a report keeps for each kind of difference, beyond the first difference.
const maxBytesShown = 1 << 20

// A tally builds the report.
type tally struct {
	plan            *plan
	report          *Report
	changedByColumn []int64 // for each of plan.compared

	onDifference func(Difference) error
	show         int
	shown        map[Kind]sample
}

// A sample is the size of what the report has kept of one kind.
type sample struct{ differences, bytes int }

func newTally(p *plan, sides [2]*side, opts *Options) *tally {
	var counts [2]Side
	for i, s := range sides {
		counts[i] = Side{Rows: s.stats.Written, Skipped: s.stats.Skipped, Rejected: s.stats.Rejected}
	}

	for _, c := range p.lone {
		owner := &counts[loneSide(c)]
		owner.OnlyColumns = append(owner.OnlyColumns, c.name())
	}

	unreadable := sides[leftSide].excuser.unreadable
	return &tally{
		plan:            p,
		report:          &Report{Left: counts[leftSide], Right: counts[rightSide], Excused: unreadable},
		changedByColumn: make([]int64, len(p.compared)),
		onDifference:    opts.OnDifference,
		show:            cmp.Or(opts.Show, defaultShow),
		shown:           map[Kind]sample{},
	}
}

func (t *tally) count(kind Kind) {
	switch kind {
	case Missing:
		t.report.Missing++
	case Extra:
		t.report.Extra++
	case Doubled:
		t.report.Doubled++
	case Changed:
		t.report.Changed++
	}
}

// excuse takes rows that the job rejected out of those that are compared.
func (t *tally) excuse(rows int64) {
	t.report.Left.Rows -= rows
	t.report.Excused += rows
}

// wants reports whether anybody would see another difference of this kind.
func (t *tally) wants(kind Kind) bool { return t.onDifference != nil || t.hasRoomFor(kind) }

func (t *tally) hasRoomFor(kind Kind) bool {
	shown := t.shown[kind]
	return shown.differences < t.show && shown.bytes < maxBytesShown
}

func (t *tally) add(d Difference) error {
	if t.hasRoomFor(d.Kind) {
		shown := t.shown[d.Kind]
		t.shown[d.Kind] = sample{differences: shown.differences + 1, bytes: shown.bytes + sizeOf(d)}
		t.report.Differences = append(t.report.Differences, d)
	}
	if t.onDifference == nil {
		return nil
	}
	return t.onDifference(d)
}

// sizeOf returns about how much memory the values of a difference take.
func sizeOf(d Difference) (bytes int) {
	const valueSize = 32
	for _, f := range d.Key {
		bytes += valueSize + len(f.Value.Text())
	}
	for _, c := range d.Changes {
		bytes += 2*valueSize + len(c.Left.Text()) + len(c.Right.Text())
	}
	return bytes
}

func (t *tally) finish() *Report {
	for i, rows := range t.changedByColumn {
		if rows > 0 {
			column := ChangedColumn{Column: t.plan.compared[i].name(), Rows: rows}
			t.report.ChangedColumns = append(t.report.ChangedColumns, column)
		}
	}
	return t.report
}
