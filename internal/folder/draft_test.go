//go:build linux || darwin

package folder

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func begin(t *testing.T, target string) *Draft {
	t.Helper()
	d, err := Begin(t.Context(), target)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func TestBeginSweepsKilledRunsAndSparesTheRest(t *testing.T) {
	parent := t.TempDir()
	target := filepath.Join(parent, "day")
	killed := begin(t, target)
	running := begin(t, target)
	killed.unlock()

	usersOwn := filepath.Join(parent, ".day.draft-notes")
	// The previous folder is there as after a kill between two renames.
	if err := errors.Join(os.Mkdir(killed.previous(), 0o700), os.Mkdir(usersOwn, 0o700)); err != nil {
		t.Fatal(err)
	}

	begin(t, target)
	for path, want := range map[string]bool{killed.Path: false, running.Path: true, target: true, usersOwn: true} {
		if exists(path) != want {
			t.Errorf("%s exists: %v", path, !want)
		}
	}
}

func TestALockOnTheParentHoldsOnlyPublishingAndOnlyUntilTheDeadline(t *testing.T) {
	parent := t.TempDir()
	unlock, err := tryLock(parent)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	draft := begin(t, filepath.Join(parent, "day"))
	allow := func() error { return nil }

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := draft.Publish(ctx, allow); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("under the lock: %v", err)
	}

	unlock()
	if err := draft.Publish(t.Context(), allow); err != nil {
		t.Errorf("without the lock: %v", err)
	}
}
