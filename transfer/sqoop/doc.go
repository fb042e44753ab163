// Package sqoop reads the command line of `sqoop export`, and turns it into a source and a sink.
//
// [ParseExport] takes the arguments as Sqoop does, --options-file among them. [Export.OpenTarget] then gives the
// sink, and [Export.OpenFiles] the rows. [ParseJDBC] reads the URL of --connect.
//
// Its errors name Sqoop's flags, since those are its input. They never quote what could be part of a password.
package sqoop
