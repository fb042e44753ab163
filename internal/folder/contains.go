package folder

import (
	"errors"
	"io/fs"
	"path/filepath"
)

// Contains reports whether path is dir, or lies below it. Neither need exist.
func Contains(dir, path string) bool {
	relative, err := filepath.Rel(Resolve(dir), Resolve(path))
	return err == nil && filepath.IsLocal(relative)
}

// Resolve returns an absolute path with no symbolic link in the part that exists.
func Resolve(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}

// Find returns the path of the first file at any depth of dir that matches, or "" if there is none.
func Find(dir string, matches func(fs.FileInfo) bool) (found string, err error) {
	err = filepath.Walk(Resolve(dir), func(path string, info fs.FileInfo, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err == nil && info.Mode().IsRegular() && matches(info) {
			found = path
			return filepath.SkipAll
		}
		return err
	})
	return found, err
}
