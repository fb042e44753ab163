//go:build !linux && !darwin

package folder

import "errors"

func lock(string, bool) (unlock func(), got bool) { return func() {}, false }

func exchange(_, _ string) error { return errors.ErrUnsupported }
