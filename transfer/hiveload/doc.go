// Package hiveload overwrites a Hive table or partition, stored as text, ORC, Parquet or Avro, with text files
// or with the rows of any transfer.Source.
//
// Every value is first checked against its column. The files are then copied to a temporary table, Hive's count
// of its rows is compared with ours, and only then does one INSERT OVERWRITE replace the target.
// Hive then counts the target too. The caller's files stay where they are.
//
// A failure before that statement leaves the target as it was. Once it has started it runs to its end, even if the
// context ends or the connection is lost, because Hive can leave a target half empty when it is stopped.
// A crash of the server can still do that, and so can a lost connection if the server forbids setting
// hive.server2.close.session.on.disconnect. A rerun gives the right result.
//
// On a server with authorisation, a missing grant is reported before any row is read.
//
// HiveServer2 must be able to read the files. Unless it runs on this machine, set [Options.HDFS].
package hiveload
