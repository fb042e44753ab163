package transfer

import (
	"errors"
	"fmt"
	"strings"
)

// The failures that any source or sink can have, for use with errors.Is. A bad row is a [*RowError].
var (
	// ErrEmpty is returned by a sink that would replace data with no rows at all, and was not told that it may.
	ErrEmpty = errors.New("there are no rows to write")
	// ErrTooManyRejects means that a run met one bad row more than [Options.MaxRejects] allows.
	// With no limit, the first bad row is a plain [*RowError].
	ErrTooManyRejects = errors.New("too many bad rows")
	// ErrSchemaMismatch means that a column is missing or ambiguous, or that columns do not pair up.
	ErrSchemaMismatch = errors.New("the columns do not match")
	// ErrNoTable means that Hive, MySQL or HBase has said that a table does not exist.
	ErrNoTable = errors.New("there is no such table")
)

// PartialCommitError is returned by [CopyAll] if one branch fails to commit after others have.
type PartialCommitError struct {
	// Committed names the branches whose targets have the new rows.
	Committed []string
	// Err is the failure, and names its branch.
	Err error
}

// Error says what failed, and which targets are new.
func (e *PartialCommitError) Error() string {
	return fmt.Sprintf("%v; already committed: %s", e.Err, strings.Join(e.Committed, ", "))
}

// Unwrap returns the failure.
func (e *PartialCommitError) Unwrap() error { return e.Err }
