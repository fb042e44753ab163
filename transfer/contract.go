package transfer

import "context"

// Source yields rows. One goroutine at a time uses it. transfertest.TestSource checks these rules.
type Source interface {
	// Schema returns the columns. It does not change.
	Schema() Schema

	// Read adds the next rows to an empty batch, until the batch is full or it sees fit to stop. It may add none.
	// It returns rows or an error, not both. Only a bare io.EOF means that the source is complete.
	// After any error, io.EOF included, every later Read until Close returns an error of the same sort.
	Read(context.Context, *Batch) error

	// Close frees what the source holds. It is safe to call twice, and before the end.
	// After it Read fails, even if it had reached the end, so that a used source never passes for an empty one.
	Close() error
}

// Sink takes the rows of one run at a time. transfertest.TestSink checks these rules, and [NewSink]
// keeps those on the order of calls. Each sink's documentation says what a failed run leaves behind.
type Sink interface {
	// Begin refuses a schema that cannot fit, before any change. If it fails, it holds nothing.
	// It also fails while an earlier run has not ended, and leaves that run alone.
	// The sink tells the ledger of each row that it does not write.
	Begin(context.Context, Schema, *Ledger) error

	// Write takes a batch, and does not keep it. It fails outside a run.
	Write(context.Context, *Batch) error

	// Commit makes all the rows visible, and frees what the sink holds.
	// It fails outside a run, and after a failed Write.
	Commit(context.Context) error

	// Abort gives up the run, and frees what the sink holds. It is safe after a failed Write or Commit, and twice.
	Abort(context.Context) error
}

// Stager is a sink, or a [Run], that can do most of its work ahead of Commit.
// [CopyAll] stages every sink before it commits any.
type Stager interface {
	// Stage does all that can fail without making a row visible. It follows the last Write,
	// and Abort still undoes it. Commit works without it too.
	Stage(context.Context) error
}
