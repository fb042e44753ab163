package transfer

import (
	"context"
	"errors"
)

// Source yields rows. One goroutine at a time uses it. transfertest.TestSource checks these rules.
type Source interface {
	// Schema returns the columns. It does not change.
	Schema() Schema

	// Read adds the next rows to an empty batch, until the batch is full or it sees fit to stop. It may add none.
	// It returns rows or an error, not both. Only a bare io.EOF means that the source is complete.
	// After any error, io.EOF included, every later Read returns an error of the same sort.
	Read(context.Context, *Batch) error

	// Close frees what the source holds. It is safe to call twice, and before the end.
	Close() error
}

// Sink takes the rows of one run. transfertest.TestSink checks these rules.
// Each sink's documentation says what a failed run leaves behind.
type Sink interface {
	// Begin refuses a schema that cannot fit, before any change. If it fails, it holds nothing.
	// The sink tells the ledger of each row that it does not write.
	Begin(context.Context, Schema, *Ledger) error

	// Write takes a batch, and does not keep it.
	Write(context.Context, *Batch) error

	// Commit makes all the rows visible, and frees what the sink holds.
	Commit(context.Context) error

	// Abort gives up the run, and frees what the sink holds. It is safe after a failed Write or Commit, and twice.
	Abort(context.Context) error
}

// ErrEmpty is returned by a sink that would replace data with no rows at all, and was not told that it may.
var ErrEmpty = errors.New("there are no rows to write")
