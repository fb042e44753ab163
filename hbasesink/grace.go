package hbasesink

import (
	"context"
	"math"
	"time"
)

const grace = 5 * time.Second

// withGrace returns a context that ends a while after ctx, so that the calls under way can land.
// Cut short, each of them may make gohbase log an error, and leave a connection open.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	late, cancel := context.WithCancel(context.WithoutCancel(ctx))
	timer := time.AfterFunc(math.MaxInt64, cancel)
	stop := context.AfterFunc(ctx, func() { timer.Reset(grace) })
	return late, func() {
		stop()
		timer.Stop()
		cancel()
	}
}
