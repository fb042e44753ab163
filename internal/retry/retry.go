// Package retry runs a step again after failures that may pass.
package retry

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"
)

// Policy says which failures are worth another attempt, and for how long.
type Policy struct {
	// Retryable picks those failures.
	Retryable func(error) bool
	// Attempts and For limit the attempts in number and in time. Zero is no limit.
	Attempts int
	For      time.Duration
	// Pause is the first wait. Each wait is twice the last, up to MaxPause.
	Pause    time.Duration
	MaxPause time.Duration
	// Logger, if set, hears of each failure that is followed by another attempt.
	Logger *slog.Logger
}

// Do calls try until it succeeds, fails for good, or the limits or the context end.
func (p Policy) Do(ctx context.Context, try func() error) error {
	start := time.Now()
	pause := p.Pause
	for attempt := 1; ; attempt++ {
		err := try()
		if err == nil || !p.Retryable(err) {
			return err
		}

		outOfTime := p.For > 0 && time.Since(start) >= p.For
		if attempt == p.Attempts || outOfTime {
			return giveUp(attempt, err)
		}

		if p.Logger != nil && ctx.Err() == nil {
			p.Logger.WarnContext(ctx, "trying again", "attempt", attempt, "cause", err)
		}
		if ended := Sleep(ctx, jitter(pause)); ended != nil {
			return fmt.Errorf("%w, after: %w", ended, err)
		}
		pause = max(p.Pause, min(2*pause, p.MaxPause))
	}
}

func giveUp(attempts int, err error) error {
	if attempts == 1 {
		return err
	}
	return fmt.Errorf("%d attempts failed: %w", attempts, err)
}

// jitter keeps jobs that failed together from trying again together.
func jitter(pause time.Duration) time.Duration { return pause/2 + rand.N(pause+1) }

// Sleep waits for d, or until the context ends. It returns the context's error.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
