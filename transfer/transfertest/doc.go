// Package transfertest tests transformations, sources and sinks with no server.
//
// To test a transformation, put literal rows in a [Source], wrap it in transfer.Map, and compare what
// [Collect] returns. [Sink] keeps what a whole job wrote. Both can be told to fail midway.
//
// [TestSource], [TestWrapper] and [TestSink] check an implementation against the rules of the transfer
// interfaces. Every source and sink of this module passes them, on real servers.
package transfertest
