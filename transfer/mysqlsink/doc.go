// Package mysqlsink writes rows to a MySQL or MariaDB table, exactly and all or nothing.
//
// [Append], [Replace], [Upsert] and [Update] return a transfer.Sink. Write checks each value against its column
// and keeps the rows in a temporary file that vanishes with the process. Commit then runs one transaction on one
// connection, so no lock is held while the source is slow. A deadlock, a lock wait timeout or a lost connection
// runs that transaction again, up to five times in all.
//
// Nothing is rounded, cut or clamped in silence, whatever the server's sql_mode. A row that does not fit, or that
// the server refuses or warns of, is a *transfer.RowError.
//
// A failed run leaves the table as it was, with two exceptions: [ErrOutcomeUnknown], and a table allowed by
// [Options.AllowNonTransactional]. The sink borrows a connection from the caller's pool only during Begin and
// Commit, and returns it as it was, or closes it.
//
// [Dimension] turns natural keys into ids, for use in a transfer.Map.
package mysqlsink
