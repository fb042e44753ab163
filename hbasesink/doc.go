// Package hbasesink writes rows to HBase, as a hbasemap.Mapping places them.
//
// Puts are concurrent, bounded in bytes, and in order for each key, so of two rows with one key the later wins,
// unless the mapping gives them timestamps. The write-ahead log is on, and Commit returns only when every put is acknowledged.
//
// HBase has no transactions. A failed run leaves the rows that were acknowledged, which Stats counts as written.
// Those under way get five seconds to land, and any that take longer may land uncounted. A rerun converges.
// A row's puts and its deletes are two steps.
//
// The client is gohbase, which has no Kerberos or TLS, logs to the global logrus logger, and can leave goroutines
// behind when the cluster fails: one that keeps dialling ZooKeeper, or a connection to a region that it was
// still looking for.
package hbasesink
