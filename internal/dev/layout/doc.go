// Package layout holds the tests of the module as a whole.
package layout
