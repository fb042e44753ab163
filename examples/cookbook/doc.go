// Package cookbook holds small whole jobs, as Examples that run on real servers:
//
//	go run ./examples/localstack up
//	go test -tags integration ./examples/cookbook
//
// The tests of their transformations need no server, and compile no driver.
package cookbook
