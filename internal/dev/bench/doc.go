// Package bench runs each job beside its peers on the local stack. `make bench` runs it, on Linux.
package bench
