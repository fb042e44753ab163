package mysqlsink

import (
	"context"
	"errors"
	"fmt"

	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/fault"
)

// checkSliceCovers makes sure that a rerun would delete the rows that were just written.
func (l *load) checkSliceCovers(ctx context.Context) error {
	deletion := l.current.deletion
	if deletion == nil || l.current.deletesElsewhere() {
		return nil
	}
	if deletion.Predicate == "" || deletion.Predicate == everyRow {
		return nil
	}

	query := "SELECT COUNT(*) FROM " + l.current.Quoted() + " WHERE (" + deletion.Predicate + ")"
	inside, err := l.session.Number(ctx, query, deletion.Args...)
	if err != nil {
		return err
	}
	outside := l.written - inside
	if outside <= 0 {
		return nil
	}

	if l.slice.statement != "" { // Delete allows such rows, and Where does not
		l.logger.WarnContext(ctx, "the DELETE does not cover all new rows, so a rerun will add them again",
			"rows", outside)
		return nil
	}
	return fmt.Errorf("%d of the %d new rows lie outside %q, so a rerun would double them",
		outside, l.written, l.slice.predicate)
}

// checkNotAltered catches an ALTER that came between planning and our first write.
// From that write on, the server's metadata lock holds off any other.
func (l *load) checkNotAltered(ctx context.Context) error {
	now, err := l.readPlan(ctx, l.session, l.columns)
	if err != nil {
		return err
	}
	if l.current.fitsLike(now) {
		return nil
	}
	return fault.TryAgain(errors.New("the table was altered just before the rows were written"))
}
