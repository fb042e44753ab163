// Package errkind lets an error match a sentinel without repeating the sentinel's words.
package errkind

import "fmt"

type marked struct {
	kind error
	err  error
}

func (m marked) Error() string        { return m.err.Error() }
func (m marked) Unwrap() error        { return m.err }
func (m marked) Is(target error) bool { return target == m.kind }

// Mark returns err with its own message, such that errors.Is also finds kind in it.
func Mark(kind, err error) error { return marked{kind: kind, err: err} }

// Errorf is [Mark] of fmt.Errorf.
func Errorf(kind error, format string, args ...any) error {
	return Mark(kind, fmt.Errorf(format, args...))
}
