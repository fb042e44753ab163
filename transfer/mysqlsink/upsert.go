package mysqlsink

import (
	"context"

	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/table"
)

// upsert has the server count the keys that match a row only by their collation, in a user variable.
func (l *load) upsert(ctx context.Context, piece []record) (sent outcome, err error) {
	hasTextKey := len(l.current.Key.Text()) > 0
	if hasTextKey {
		l.session.ClearOnClose(table.RespelledKeys)
		if err := l.session.Do(ctx, "SET "+table.RespelledKeys+" = 0"); err != nil {
			return sent, err
		}
	}

	for rows := range l.current.statements(piece) {
		query := "INSERT " + l.current.Into(len(rows)) + " " + l.current.OnDuplicateKey()
		err := l.withUpdateGuard(ctx, rows, func() error {
			_, err := l.exec(ctx, query, l.argsOf(rows))
			return err
		})
		if err != nil {
			return sent, err
		}
	}

	if hasTextKey {
		sent.respelled, err = l.session.Number(ctx, "SELECT "+table.RespelledKeys)
	}
	return sent, err
}
