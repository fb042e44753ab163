// Package hiveload overwrites a Hive table or partition, stored as text, ORC, Parquet or Avro, with text files or with the rows
// of any transfer.Source.
//
// Every value is first checked against its column. The files are then copied to a temporary table, Hive's count
// of its rows is compared with ours, and only then does one INSERT OVERWRITE replace the target.
// The caller's files stay where they are.
//
// A failure before that statement leaves the target as it was. The statement itself is as atomic as Hive makes it:
// if the run is cancelled or cut off while it runs, the target is old or new, and Hive's last step, a move of
// files, is not safe against a crash of the server. A rerun gives the right result.
//
// HiveServer2 must be able to read the files. Unless it runs on this machine, set [Options.HDFS].
package hiveload
