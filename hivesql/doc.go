// Package hivesql writes HiveQL in which users' text stays text. It needs no server.
//
// [Render] fills the {$name} placeholders of a statement, each in the way that its place calls for:
//
//	in a quoted string     exactly that text
//	in backticks           escaped as a name
//	bare, or in a word     a number, a list of numbers, or letters, digits, _ and .
//	in SET, ADD and DFS    plain text without line breaks, quotes, backslashes, -- or ${
//	in a comment           left alone
//
// A value is never expanded again, here or by the server. Trusted SQL goes in as [Raw].
// Input from outside goes in as [Typed], which can never stand for a name.
// [RenderMySQL] does the same for a MySQL statement.
//
// [Split] cuts a script into statements that know their lines, and [RenderScript] fills them too.
// A [Script] also takes Hive's own ${name} variables. Hive pastes those in as they are, with none of these guarantees.
// [Quote], [QuoteName] and [QuoteTable] serve statements that a program builds.
// [Type], [Column] and [Partition] describe tables to the other packages.
package hivesql
