package grace

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestHowLongEachContextLasts(t *testing.T) {
	type maker func(context.Context) (context.Context, context.CancelFunc)
	for name, c := range map[string]struct {
		make         maker
		parent, want time.Duration
	}{
		"Extend":                         {Extend, time.Hour, time.Hour + Period},
		"Extend of a context that ended": {Extend, 0, Period},
		"Cleanup":                        {Cleanup, time.Second, time.Second + Period},
		"Cleanup at its own limit":       {Cleanup, time.Hour, cleanupLimit},
		"Detach":                         {Detach, 0, cleanupLimit},
	} {
		synctest.Test(t, func(t *testing.T) {
			parent, cancelParent := context.WithTimeout(t.Context(), c.parent)
			defer cancelParent()
			ctx, cancel := c.make(parent)
			defer cancel()

			start := time.Now()
			<-ctx.Done()
			if got := time.Since(start); got != c.want {
				t.Errorf("%s lasted %v of simulated time, not %v", name, got, c.want)
			}
		})
	}
}
