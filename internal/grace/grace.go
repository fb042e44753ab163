// Package grace makes the contexts for work that must go on after a cancellation,
// such as a COMMIT that is under way, or removing temporary files.
package grace

import (
	"context"
	"time"
)

// Period is how long work may outlast its context. A cancelled run can pass through two
// such waits, and must still return within a second.
const Period = 400 * time.Millisecond

// cleanupLimit keeps a silent server from holding a clean-up for ever.
const cleanupLimit = 30 * time.Second

// Extend returns a context that ends one [Period] after ctx.
// If ctx has already ended, the period starts now.
func Extend(ctx context.Context) (context.Context, context.CancelFunc) {
	extended, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-time.After(Period):
			cancel()
		case <-extended.Done():
		}
	})
	return extended, func() {
		stop()
		cancel()
	}
}

// Cleanup is [Extend] with a time limit of its own, for use when ctx may have none.
func Cleanup(ctx context.Context) (context.Context, context.CancelFunc) {
	extended, cancelExtended := Extend(ctx)
	limited, cancelLimited := context.WithTimeout(extended, cleanupLimit)
	return limited, func() {
		cancelLimited()
		cancelExtended()
	}
}

// Detach is [Cleanup] for work that gets its full time, whatever becomes of ctx.
func Detach(ctx context.Context) (context.Context, context.CancelFunc) {
	return Cleanup(context.WithoutCancel(ctx))
}
