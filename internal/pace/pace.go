// Package pace holds a flow of rows to a rate.
package pace

import (
	"context"
	"fmt"

	"golang.org/x/time/rate"
)

// stepsPerSecond makes the steps small enough for an even flow.
const stepsPerSecond = 10

// Pacer lets rows pass in steps.
type Pacer struct {
	// Step is the most rows to send at once.
	Step int

	limiter *rate.Limiter // nil without a limit
}

// New returns a pacer whose steps have at most maxStep rows. A rate of zero is no limit.
func New(rowsPerSecond float64, maxStep int) *Pacer {
	if rowsPerSecond <= 0 {
		return &Pacer{Step: maxStep}
	}
	step := int(max(1, min(float64(maxStep), rowsPerSecond/stepsPerSecond)))
	return &Pacer{Step: step, limiter: rate.NewLimiter(rate.Limit(rowsPerSecond), step)}
}

// Wait returns when that many rows may pass.
func (p *Pacer) Wait(ctx context.Context, rows int) error {
	if p.limiter == nil {
		return ctx.Err()
	}
	// The limiter refuses more than one step at once.
	for ; rows > 0; rows -= p.Step {
		if p.limiter.WaitN(ctx, min(rows, p.Step)) == nil {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return fmt.Errorf("%w: the rate limit leaves no time for the next rows", context.DeadlineExceeded)
	}
	return nil
}
