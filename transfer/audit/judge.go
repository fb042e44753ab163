package audit

import (
	"bytes"
	"strings"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/audit/internal/meaning"
	"github.com/hivebridge/hivebridge/transfer/audit/internal/packed"
)

// A judge gives the verdict on one key at a time.
type judge struct {
	plan  *plan
	tally *tally

	leftForm, rightForm []byte
	changes             []Change
}

func (j *judge) decide(left, right group) error {
	// A rejected row is excused only if the copy is short of a row, since a later run may have loaded it.
	excused := min(left.rejected, max(0, left.rows-right.rows))
	j.tally.excuse(excused)
	left.rows -= excused
	if left.rows == 0 && right.rows == 0 {
		return nil
	}

	j.changes = j.changes[:0]
	kind := j.kindByCount(left.rows, right.rows)
	if kind == "" {
		j.findChanges(left.values(), right.values())
		if len(j.changes) == 0 {
			j.tally.report.Same++
			return nil
		}
		kind = Changed
	}

	j.tally.count(kind)
	if !j.tally.wants(kind) {
		return nil
	}

	d := Difference{Kind: kind, LeftRows: left.rows, RightRows: right.rows}
	d.Changes = append(d.Changes, j.changes...)
	if left.rows > 0 {
		d.Key = j.keyOf(left.values())
	} else {
		d.Key = j.keyOf(right.values())
	}
	return j.tally.add(d)
}

// kindByCount returns the difference that the numbers of rows show, or "" if they show none.
func (j *judge) kindByCount(left, right int64) Kind {
	switch {
	case max(left, right) > 1 && !j.plan.wholeRows:
		return Doubled
	case right == 0:
		return Missing
	case left == 0:
		return Extra
	case left != right:
		return Doubled
	}
	return ""
}

func (j *judge) findChanges(leftValues, rightValues []byte) {
	if bytes.Equal(leftValues, rightValues) {
		return
	}
	// All values of a row share one copy of it.
	left, right := string(leftValues), string(rightValues)
	for range j.plan.key {
		_, left = packed.Cut(left)
		_, right = packed.Cut(right)
	}

	for i, c := range j.plan.compared {
		var leftValue, rightValue string
		leftValue, left = packed.Cut(left)
		rightValue, right = packed.Cut(right)
		if leftValue == rightValue || j.areEqual(c.rule, packed.Value(leftValue), packed.Value(rightValue)) {
			continue
		}
		j.changes = append(j.changes, Change{Column: c.name(), Left: detached(leftValue), Right: detached(rightValue)})
		j.tally.changedByColumn[i]++
	}
}

func (j *judge) areEqual(rule meaning.Rule, left, right transfer.Value) bool {
	if rule.Spells(left, right) || rule.Spells(right, left) {
		return true
	}
	j.leftForm = rule.Append(j.leftForm[:0], left)
	j.rightForm = rule.Append(j.rightForm[:0], right)
	return bytes.Equal(j.leftForm, j.rightForm)
}

func (j *judge) keyOf(row []byte) []Field {
	values := string(row)
	key := make([]Field, len(j.plan.key))
	for i, c := range j.plan.key {
		var value string
		value, values = packed.Cut(values)
		key[i] = Field{Column: c.name(), Value: detached(value)}
	}
	return key
}

// detached returns a value that a report can keep, without keeping the rest of its row in memory.
func detached(value string) transfer.Value { return packed.Value(strings.Clone(value)) }
