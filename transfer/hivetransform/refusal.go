package hivetransform

import (
	"context"
	"errors"
	"strings"

	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/hivesession"
)

// checkAllowed finds the hook with which a server refuses TRANSFORM, before anything is made or shipped.
// An EXPLAIN would not show it, since the hook passes those.
func checkAllowed(ctx context.Context, s *hivesession.Session) error {
	hooks, err := s.Setting(ctx, "hive.exec.pre.hooks")
	if err != nil {
		return err
	}
	if strings.Contains(hooks, "DisallowTransformHook") {
		return forbidden(errors.New("its hive.exec.pre.hooks has DisallowTransformHook"))
	}
	return nil
}

// markRefusal recognises a server that refuses in another way, and only when it gets the statement.
func markRefusal(err error) error {
	for _, words := range []string{"transform clause is disallowed", "Insufficient privileges to execute"} {
		if strings.Contains(err.Error(), words) {
			return forbidden(err)
		}
	}
	return err
}

func forbidden(cause error) error {
	return errkind.Errorf(errors.ErrUnsupported, "this server forbids TRANSFORM or ADD FILE, as SQL-standard "+
		"authorisation does, so run the transformation on one machine instead: %w", cause)
}
