// Package examples holds the tests that run the example programs as a user does.
package examples
