// Package stack runs real Hive, HBase, HDFS and MySQL servers on loopback, for the examples and the tests.
//
// Everything lives in the user's cache folder. A server's data lasts as long as the server runs.
package stack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
)

// Stack is the user's one set of local servers.
type Stack struct {
	dir      string
	progress io.Writer
}

// Open finds the stack's folder. Progress of downloads and starts goes to progress.
func Open(progress io.Writer) (*Stack, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	s := &Stack{dir: filepath.Join(cache, "hivebridge"), progress: progress}
	return s, os.MkdirAll(s.path("run"), 0o700)
}

// Up starts those of the services that are not running. They run until Down.
func (s *Stack) Up(ctx context.Context, names ...string) error {
	return s.locked(ctx, func() error {
		started, err := s.start(ctx, names)
		for _, p := range started {
			err = errors.Join(err, os.WriteFile(s.runPath(p.name, keepFile), nil, 0o600))
		}
		if err != nil {
			return errors.Join(err, s.stopUnused())
		}
		return nil
	})
}

// Borrow is Up for one job. The last borrower to call release stops what no Up asked for,
// which includes anything that a killed borrower left.
func (s *Stack) Borrow(ctx context.Context, names ...string) (release func() error, err error) {
	lease := flock.New(s.path("borrowers.lock"))
	release = func() error {
		return errors.Join(lease.Close(), s.locked(context.WithoutCancel(ctx), s.stopUnused))
	}
	err = s.locked(ctx, func() error {
		if err := lease.RLock(); err != nil {
			return err
		}
		_, err := s.start(ctx, names)
		return err
	})
	if err != nil {
		if lease.RLocked() {
			err = errors.Join(err, release())
		}
		return nil, err
	}
	return release, nil
}

// Down stops every server and deletes its data.
func (s *Stack) Down(ctx context.Context) error {
	return s.locked(ctx, func() error { return s.stopIf(func(string) bool { return true }) })
}

func (s *Stack) stopUnused() error {
	lease := flock.New(s.path("borrowers.lock"))
	if alone, err := lease.TryLock(); !alone {
		return err
	}
	err := s.stopIf(func(name string) bool {
		_, err := os.Stat(s.runPath(name, keepFile))
		return err != nil
	})
	return errors.Join(err, lease.Close())
}

func (s *Stack) stopIf(wanted func(name string) bool) error {
	entries, err := os.ReadDir(s.path("run"))
	for _, e := range entries {
		if wanted(e.Name()) {
			err = errors.Join(err, s.stop(e.Name()))
		}
	}
	return err
}

// start returns the processes of the named services once all of them answer.
func (s *Stack) start(ctx context.Context, names []string) ([]process, error) {
	var wanted []process
	for _, name := range names {
		svc, ok := services()[name]
		if !ok {
			return nil, fmt.Errorf("no service is called %q: choose from %v", name, Names())
		}
		for _, p := range svc.processes {
			if !slices.ContainsFunc(wanted, func(q process) bool { return q.name == p.name }) {
				wanted = append(wanted, p)
			}
		}
	}
	if err := s.choosePorts(); err != nil {
		return nil, err
	}
	// Installs share one Maven repository, so they take turns. Servers boot side by side.
	for _, p := range wanted {
		if i := slices.IndexFunc(wanted, func(q process) bool { return q.name == p.after }); i >= 0 {
			if err := s.await(ctx, wanted[i]); err != nil {
				return nil, err
			}
		}
		if !s.running(p.name) {
			if err := s.launch(ctx, p); err != nil {
				return nil, fmt.Errorf("starting %s: %w", p.name, err)
			}
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, p := range wanted {
		group.Go(func() error { return s.await(ctx, p) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return wanted, nil
}

func (s *Stack) locked(ctx context.Context, fn func() error) error {
	lock := flock.New(s.path("stack.lock"))
	if got, _ := lock.TryLock(); !got {
		s.say("waiting for another program that is starting or stopping the servers")
		if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
	return errors.Join(fn(), lock.Close())
}

func (s *Stack) path(parts ...string) string {
	return filepath.Join(append([]string{s.dir}, parts...)...)
}

func (s *Stack) runPath(name string, parts ...string) string {
	return s.path(append([]string{"run", name}, parts...)...)
}

func (s *Stack) say(line string) { _, _ = fmt.Fprintln(s.progress, "stack:", line) }
