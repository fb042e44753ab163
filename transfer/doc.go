// Package transfer moves rows from a [Source] to a [Sink], exactly and all or nothing.
//
// Data flows one way: source, any number of [Map] steps, sink. [Copy] drives the flow, and reads the next
// [Batch] while the last is written, so memory depends on the batch size and never on the job.
//
// A [Value] is small, immutable and comparable. Decimals, dates and timestamps travel as text, so they never
// meet float64 or a time zone.
//
// Every row that is read ends in one of three ways, and [Stats] counts them: written; skipped on purpose; or
// rejected as bad. By default the first bad row fails the run with a [*RowError]. [Options.MaxRejects]
// allows some, and hands each to a callback.
//
// [FromRows] makes a source of any database/sql query. Package transfertest has sources and sinks in memory.
package transfer
