// Package transfer moves rows from a [Source] to a [Sink], exactly and all or nothing.
//
// Data flows one way: source, any number of steps, sink. [Copy] drives the flow, and reads the next [Batch]
// while the last is written, so memory depends on the batch size and never on the job. [CopyAll] gives one
// read to several sinks.
//
// # Rows in and out
//
// [FromSlice], [FromSeq] and [FromStructs] make a source of plain Go, and [FromRows] of any database/sql query.
// [Records] and [Structs] range over a source. [Map] changes or filters rows, [FlatMap] turns one row into
// several, and [Concat] joins sources end to end.
//
// A [Value] is small, immutable and comparable. Decimals, dates and timestamps travel as text, so they never
// meet float64 or a time zone.
//
// # Bad rows and counts
//
// Every row that is read ends in one of three ways, and [Stats] counts them: written; skipped on purpose; or
// rejected as bad. By default the first bad row fails the run with a [*RowError]. [Options.MaxRejects]
// allows some, and hands each to a callback, such as that of package rejectfile.
//
// # Your own source or sink
//
// A source that wraps another embeds an [Upstream]. A sink is a [Run] given to [NewSink], and counts on the
// run's [Ledger]. Package transfertest checks both against the rules, and has sources and sinks in memory.
package transfer
