// Package folder replaces a folder in one step, so that readers see all of the old files or all of the new.
package folder

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Draft is a hidden folder beside its target. Hive skips it, since its name starts with a dot.
type Draft struct {
	// Path is where to write.
	Path string

	target string
	unlock func() // a draft that nobody has locked was left by a killed run
}

// Begin makes a draft of target, and clears away those of killed runs.
func Begin(target string) (*Draft, error) {
	target, err := filepath.Abs(target)
	if err != nil {
		return nil, err
	}
	if real, err := filepath.EvalSymlinks(target); err == nil {
		target = real
	}
	parent, prefix := filepath.Dir(target), "."+filepath.Base(target)+".draft-"
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return nil, err
	}
	d := &Draft{Path: filepath.Join(parent, prefix+rand.Text()), target: target}
	unlockParent, _ := lock(parent, true)
	defer unlockParent()
	if _, err := os.Lstat(target); errors.Is(err, fs.ErrNotExist) {
		_ = os.Rename(d.aside(), target) // there only if a run was killed between its two renames
	}
	entries, _ := os.ReadDir(parent) // sweeping is a courtesy
	for _, e := range entries {
		if stale := filepath.Join(parent, e.Name()); strings.HasPrefix(e.Name(), prefix) {
			if unlock, got := lock(stale, false); got {
				_ = os.RemoveAll(stale)
				unlock()
			}
		}
	}
	if err := os.Mkdir(d.Path, 0o777); err != nil {
		return nil, err
	}
	d.unlock, _ = lock(d.Path, false)
	return d, nil
}

func (d *Draft) aside() string {
	return filepath.Join(filepath.Dir(d.target), "."+filepath.Base(d.target)+".previous")
}

// WriteFile adds a small file to the draft, and syncs it.
func (d *Draft) WriteFile(name string, data []byte) error {
	f, err := os.Create(filepath.Join(d.Path, name))
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Sync(), f.Close())
}

// Publish puts the draft in its target's place, if check allows. No other run publishes in between.
// The draft's files must have been synced.
func (d *Draft) Publish(check func() error) error {
	parent := filepath.Dir(d.target)
	unlockParent, _ := lock(parent, true)
	defer unlockParent()
	if err := check(); err != nil {
		return err
	}
	syncDir(d.Path)
	defer syncDir(parent)
	old, err := os.Lstat(d.target)
	if errors.Is(err, fs.ErrNotExist) {
		return os.Rename(d.Path, d.target)
	} else if err != nil {
		return err
	}
	_ = os.Chmod(d.Path, old.Mode()) // so that those who could read the old folder can read the new
	if exchange(d.Path, d.target) == nil {
		return nil // Close removes the old files, which are now at Path
	}
	if err := errors.Join(os.RemoveAll(d.aside()), os.Rename(d.target, d.aside())); err != nil {
		return err
	}
	if err := os.Rename(d.Path, d.target); err != nil {
		return errors.Join(err, os.Rename(d.aside(), d.target))
	}
	_ = os.RemoveAll(d.aside()) // the new files are in place, whatever becomes of the old
	return nil
}

// Close removes whatever is not published. It is safe to call twice.
func (d *Draft) Close() error {
	defer d.unlock()
	return os.RemoveAll(d.Path)
}

// syncDir does what it can: some systems cannot sync a folder.
func syncDir(path string) {
	if f, err := os.Open(path); err == nil {
		_ = f.Sync()
		_ = f.Close()
	}
}
