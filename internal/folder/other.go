//go:build !linux && !darwin

package folder

import (
	"errors"
	"os"
)

func flock(*os.File) error { return errors.ErrUnsupported }

func exchange(_, _ string) error { return errors.ErrUnsupported }
