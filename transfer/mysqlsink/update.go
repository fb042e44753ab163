package mysqlsink

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/fault"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/table"
)

// update sends a statement for each row.
func (l *load) update(ctx context.Context, piece []record) (sent outcome, err error) {
	u := newUpdater(l)
	for rows := range l.current.statements(piece) {
		err := l.withUpdateGuard(ctx, rows, func() error { return u.updateRows(ctx, rows, &sent) })
		if err != nil {
			return sent, err
		}
	}
	return sent, nil
}

// An updater holds the statements of an update.
type updater struct {
	*load
	others  table.Columns // those outside the key
	textKey table.Columns // empty unless the spelling of keys is checked

	exactUpdate string // for the row whose key is spelled as ours
	looseUpdate string // for the row whose key equals ours by its collation
	lookup      string // says whether the row that has our key spells it as we do
}

func newUpdater(l *load) *updater {
	p := l.current
	u := &updater{
		load:        l,
		others:      p.Written.Without(p.Key),
		exactUpdate: p.Update(),
		looseUpdate: p.Update(),
		lookup:      p.Lookup("1"),
	}
	// A key that is not unique must reach all of its rows, however they spell it.
	if textKey := p.Key.Text(); len(textKey) > 0 && p.Identifies(p.Key) {
		u.textKey = textKey
		u.exactUpdate += " AND " + textKey.SpelledAs()
		u.lookup = p.Lookup("IF(" + textKey.SpelledAs() + ", 1, 0)")
	}
	// A plain SELECT would read the transaction's snapshot, in which a row that another has deleted still exists.
	u.lookup += " FOR UPDATE"
	return u
}

func (u *updater) updateRows(ctx context.Context, records []record, sent *outcome) error {
	for _, r := range records {
		respelled, err := u.updateRow(ctx, r.Row)
		// The server has undone a statement that it refused outright, so the rows before it need no replay.
		refusedOutright := fault.IsAboutRow(err) && !fault.IsWarning(err)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			sent.leftOut = append(sent.leftOut, leftOut{record: r})
		case refusedOutright:
			sent.leftOut = append(sent.leftOut, leftOut{record: r, reason: err})
		case err != nil:
			return err
		case respelled:
			sent.respelled++
		}
	}
	return nil
}

// updateRow returns sql.ErrNoRows if no row has the key.
func (u *updater) updateRow(ctx context.Context, row transfer.Row) (respelled bool, err error) {
	values := u.current.Args(u.others, row)
	key := u.current.Args(u.current.Key, row)
	spelling := u.current.Args(u.textKey, row)

	changed, err := u.exec(ctx, u.exactUpdate, slices.Concat(values, key, spelling))
	if err != nil || changed > 0 {
		return false, err
	}
	// Zero is also the count for a row that already had these values.
	spelledAsOurs, err := u.session.Number(ctx, u.lookup, slices.Concat(spelling, key)...)
	if err != nil || spelledAsOurs == 1 {
		return false, err
	}
	_, err = u.exec(ctx, u.looseUpdate, slices.Concat(values, key))
	return true, err
}
