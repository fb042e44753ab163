// Package ddlgen defines Hive tables.
//
// A [Table] is a plain struct, and [Table.SQL] renders it. One comes from a MySQL table ([ReadMySQL] and
// [FromMySQL]), from an HBase mapping ([FromHBase]), from Hive ([Describe]), or from a literal.
// [Compare] finds the drift between the table that is wanted and the one that exists.
// Mapping, rendering and comparing need no server.
//
// By default every MySQL type maps to a Hive type that holds all of its values. [MySQLTable.Rows] reads those
// values, for package hiveload to put into the new table.
package ddlgen
