// Package deadline tells whether a context has run out of time.
package deadline

import (
	"context"
	"time"
)

// Err is ctx.Err for use after a failed dial, which can notice the deadline a moment before the context does.
func Err(ctx context.Context) error {
	if at, ok := ctx.Deadline(); ok && ctx.Err() == nil && !time.Now().Before(at) {
		return context.DeadlineExceeded
	}
	return ctx.Err()
}
