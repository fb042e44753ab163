// Package hbasesink writes rows to HBase, as a hbasemap.Mapping places them.
//
// Puts are concurrent, bounded in bytes, and in order for each key, so of two rows with one key the later wins.
// The write-ahead log is on, and Commit returns only when every put is acknowledged.
//
// HBase has no transactions. A failed run leaves the rows that were acknowledged, which Stats counts as written,
// and perhaps some that were under way. A rerun converges. A row's puts and its deletes are two steps.
//
// The client is gohbase, which has no Kerberos or TLS, logs to the global logrus logger, and can leave goroutines
// behind: one that keeps dialling a ZooKeeper that has failed, or a connection to a region that it was
// still looking for when the run ended.
package hbasesink
