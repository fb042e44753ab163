package retry

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

var (
	errBusy   = errors.New("busy")
	errBroken = errors.New("broken")
)

func isBusy(err error) bool { return errors.Is(err, errBusy) }

func TestAttemptsEndAtASuccessAFinalErrorOrTheLimit(t *testing.T) {
	for _, c := range []struct {
		results []error
		want    error
	}{
		{[]error{nil}, nil},
		{[]error{errBusy, errBusy, nil}, nil},
		{[]error{errBusy, errBroken}, errBroken},
		{[]error{errBusy, errBusy, errBusy}, errBusy},
	} {
		calls := 0
		err := Policy{Retryable: isBusy, Attempts: 3}.Do(t.Context(), func() error {
			calls++
			return c.results[calls-1]
		})
		if !errors.Is(err, c.want) || calls != len(c.results) {
			t.Errorf("%v gave %v after %d calls", c.results, err, calls)
		}
	}
}

func TestATimeLimitAndTheContextBothEndTheAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		policy := Policy{Retryable: isBusy, For: time.Minute, Pause: time.Second, MaxPause: 2 * time.Second}
		busy := func() error { return errBusy }

		start := time.Now()
		err := policy.Do(t.Context(), busy)
		if took := time.Since(start); !isBusy(err) || took < time.Minute || took > 63*time.Second {
			t.Errorf("%v, after %v of simulated time", err, took)
		}

		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		if err := policy.Do(ctx, busy); !errors.Is(err, context.DeadlineExceeded) || !isBusy(err) {
			t.Error(err)
		}
	})
}
