package hs2

import (
	"cmp"
	"errors"
	"strings"

	"github.com/beltran/gohive/hiveserver"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer"
)

// ErrClosed is wrapped by every call on a session that was closed or lost. Open a new one.
var ErrClosed = errors.New("the Hive session is closed")

// Error is a failure that the server reported.
type Error struct {
	Message  string
	SQLState string // such as 42S02, for a table that does not exist
	Code     int    // Hive's own
	Trace    string // Java's, if the server sent one
}

// Error returns the message, without the trace.
func (e *Error) Error() string { return e.Message }

// Hive's numbers for what is not there.
const (
	codeNoTable     = 10001
	codeNoPartition = 10006
)

// Is lets errors.Is find transfer.ErrNoTable and hivesql.ErrNoPartition.
func (e *Error) Is(target error) bool {
	switch target {
	case transfer.ErrNoTable:
		fromSpark := strings.Contains(e.Message, "[TABLE_OR_VIEW_NOT_FOUND]")
		return e.Code == codeNoTable || fromSpark
	case hivesql.ErrNoPartition:
		return e.Code == codeNoPartition
	}
	return false
}

func newError(message, state string, code int32, trace []string) *Error {
	// Some servers put Java's trace into the message.
	if head, _, hasTrace := strings.Cut(message, "\n\tat "); hasTrace {
		trace = append([]string{message}, trace...)
		message = head
	}
	message = strings.TrimPrefix(strings.TrimSpace(message), "org.apache.hive.service.cli.HiveSQLException: ")

	return &Error{
		Message:  cmp.Or(message, "Hive failed, and gave no reason"),
		SQLState: state,
		Code:     int(code),
		Trace:    strings.Join(trace, "\n"),
	}
}

// statusError returns nil for a status of success.
func statusError(status *hiveserver.TStatus) error {
	if status == nil {
		return errors.New("the reply from Hive has no status")
	}
	switch status.StatusCode {
	case hiveserver.TStatusCode_SUCCESS_STATUS, hiveserver.TStatusCode_SUCCESS_WITH_INFO_STATUS:
		return nil
	}
	return newError(status.GetErrorMessage(), status.GetSqlState(), status.GetErrorCode(), status.InfoMessages)
}

type reply interface{ GetStatus() *hiveserver.TStatus }

// checked turns a reply that reports a failure into an error.
func checked[R reply](r R, err error) (R, error) {
	if err != nil {
		return r, err
	}
	return r, statusError(r.GetStatus())
}
