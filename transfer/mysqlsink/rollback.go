package mysqlsink

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hivebridge/hivebridge/internal/mysqlconn"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/fault"
)

// rollBackAndExplain undoes a failed attempt. It adds to the error what was kept, and any setting that is to blame.
func (t *transaction) rollBackAndExplain(ctx context.Context, err error) error {
	if t.session == nil {
		return err
	}
	if hint := hintFor(t.session, err); hint != "" {
		err = fmt.Errorf("%w (%s)", err, hint)
	}

	for _, l := range t.loads {
		if l.keepsRows() {
			l.recordKeptRows(ctx)
			return fault.Final(fmt.Errorf("%w (%s keeps the rows written so far)", err, l.current.Engine))
		}
	}
	if errors.Is(err, ErrOutcomeUnknown) {
		return err
	}
	// If this fails, the connection is closed, which rolls back too.
	incomplete, _ := rollBack(ctx, t.session, "ROLLBACK")
	if incomplete {
		return fmt.Errorf("%w (what a trigger wrote to a table that cannot roll back is kept)", err)
	}
	return err
}

// hintFor names the setting of the pool that may be behind an error.
func hintFor(session *mysqlconn.Session, err error) string {
	code := fault.Code(err)
	isForeignKey := code == fault.NoReferencedRow || code == fault.RowIsReferenced
	switch {
	case isForeignKey && !session.WasOn("foreign_key_checks"):
		return "the pool's foreign_key_checks does not apply: the NoForeignKeyChecks option does that"
	case fault.IsLostConnection(err) && session.Driver.ReadTimeout > 0:
		return fmt.Sprintf("the DSN's readTimeout ends any statement after %v", session.Driver.ReadTimeout)
	case fault.IsLostConnection(err) && session.Driver.RejectReadOnly:
		return "the DSN's rejectReadOnly closes the connection if the server is read-only"
	}
	return ""
}

// rollBack runs a ROLLBACK, and reports whether the transaction has changed a table that cannot roll back.
func rollBack(ctx context.Context, session *mysqlconn.Session, statement string) (incomplete bool, err error) {
	if err := session.Do(ctx, statement); err != nil {
		return false, err
	}
	warnings, err := fault.Warnings(ctx, session)
	isIncomplete := func(warning error) bool { return fault.Code(warning) == fault.IncompleteRollback }
	return slices.ContainsFunc(warnings, isIncomplete), err
}
