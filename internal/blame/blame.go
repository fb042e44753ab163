// Package blame lets an error say whose it is, where one party does the work of several.
package blame

import "errors"

type blamed[Owner comparable] struct {
	error
	owner Owner
}

func (b blamed[Owner]) Unwrap() error { return b.error }

// On returns err with its own message, such that [Find] gives owner.
func On[Owner comparable](owner Owner, err error) error {
	return blamed[Owner]{error: err, owner: owner}
}

// Find returns the owner of an error, if it has one of that type.
func Find[Owner comparable](err error) (owner Owner, found bool) {
	b, found := errors.AsType[blamed[Owner]](err)
	return b.owner, found
}
