package folder

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/hivebridge/hivebridge/internal/retry"
)

var errLocked = errors.New("another process holds its lock")

// tryLock locks a folder itself, which leaves no file behind. Unlock can be called whatever the error.
// Windows and some network file systems cannot lock, and give an error other than errLocked.
func tryLock(path string) (unlock func(), err error) {
	f, err := os.Open(path)
	if err != nil {
		return func() {}, err
	}
	unlock = func() { _ = f.Close() }
	if err := flock(f); err != nil {
		unlock()
		return func() {}, err
	}
	return unlock, nil
}

// awaitLock polls, since a context cannot interrupt a blocking lock. Where there are no locks, it goes on without.
func awaitLock(ctx context.Context, path string) (unlock func(), err error) {
	isLocked := func(err error) bool { return errors.Is(err, errLocked) }
	polling := retry.Policy{Retryable: isLocked, Pause: time.Millisecond, MaxPause: 100 * time.Millisecond}
	err = polling.Do(ctx, func() (err error) {
		unlock, err = tryLock(path)
		return err
	})
	if isLocked(err) {
		return nil, fmt.Errorf("waiting for the folder %s: %w", path, err)
	}
	return unlock, nil
}
