//go:build !kerberos

package kerberos

// systemMechanism returns nil, since the system's library needs cgo.
func systemMechanism(string) mechanism { return nil }
