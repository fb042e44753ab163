//go:build integration && unix

package faults

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
)

// These are the ways to make any job fail. Each runs the job once, and returns its error.

var networkFaults = []Kind{Cut, Reset, Stall}

// randomDelay returns a time within which the job should still be running.
func (t *trial) randomDelay() time.Duration {
	return time.Duration(t.random.Int64N(int64(t.duration)))
}

func (t *trial) runWithFault(n *Network, f Fault) error {
	n.Arm(&f)
	err := t.run(t.ctx, t.version)
	_, t.missed = n.Arm(nil)
	return err
}

// runWithRival runs the job, and rival beside it. The context of rival ends when the job does.
func (t *trial) runWithRival(rival func(ctx context.Context) (struck bool)) error {
	ctx, cancel := context.WithCancel(t.ctx)
	var running sync.WaitGroup
	running.Go(func() {
		struck := rival(ctx)
		t.missed = !struck
	})

	err := t.run(t.ctx, t.version)
	cancel()
	running.Wait()
	return err
}

func atRandomByte(n *Network, kind Kind) func(*trial) error {
	return func(t *trial) error {
		return t.runWithFault(n, Fault{Kind: kind, After: t.random.Int64N(t.traffic[n])})
	}
}

func cancelled(t *trial) error {
	ctx, cancel := context.WithTimeout(t.ctx, t.randomDelay())
	defer cancel()

	err := t.run(ctx, t.version)
	t.missed = err == nil
	return err
}

func killed(t *trial) error {
	p := t.program(t.T, t.version)
	live.Must(t.T, p.Start())
	timer := time.AfterFunc(t.randomDelay(), func() { _ = p.Process.Kill() })
	defer timer.Stop()

	err := p.Wait()
	t.killed = true
	t.missed = err == nil
	return err
}

// diskFull limits the size of files, which fails a write as a full disk does and needs no privilege.
func diskFull(t *trial) error {
	p := t.program(t.T, t.version)
	blocks := t.random.IntN(60)
	script := fmt.Sprintf(`ulimit -f %d && exec "$@"`, blocks)
	p.Path = "/bin/sh"
	p.Args = append([]string{"sh", "-c", script, "sh"}, p.Args...)

	p.Exits(1, "file too large")
	return errors.New(p.Log.String())
}

// twoCopies starts the job again while it is running. Both copies must succeed.
func twoCopies(t *trial) error {
	first := t.program(t.T, t.version)
	second := t.program(t.T, t.version)

	live.Must(t.T, first.Start())
	time.Sleep(t.randomDelay() / 4)
	second.Exits(0)
	first.Exits(0)
	return nil
}
