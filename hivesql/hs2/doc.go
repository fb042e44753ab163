// Package hs2 is a HiveServer2 client. It also talks to Spark's Thrift server.
//
// [Open] takes the jdbc:hive2:// URL that Beeline takes: binary or HTTP transport, TLS, user and password,
// Kerberos, JWT, ZooKeeper discovery, session settings and variables. An option that cannot be honoured is an error.
// Kerberos needs no cgo: it takes a keytab, or the ticket cache that kinit has filled.
//
// [Session.Query] returns [Rows], a transfer.Source in which every type and NULL is exact, and a result that is
// cut short is always an error. [Session.ReadTable] needs no SQL. [Session.Run] runs a script.
//
// When a context ends, the call returns within a second, and the statement is stopped on the server.
// The session stays, unless the server takes more than 15 seconds to stop it.
//
// Nothing is ever sent twice, and a lost connection ends the session. Over HTTP the server does not notice that:
// a statement that was running goes on to its end.
package hs2
