package hdfsdir

import (
	"context"
	"fmt"
	"io/fs"
	"path"
)

// SetMode gives a folder its permissions, and first makes it if it is missing.
// With it, hiveload keeps staged files from other users.
func (c *Client) SetMode(ctx context.Context, dir string, mode fs.FileMode) error {
	dir = c.absolute(dir)
	err := c.withSession(ctx, func(s *session) error {
		if err := s.MkdirAll(path.Dir(dir), folderMode); err != nil {
			return err
		}
		if err := s.MkdirAll(dir, mode); err != nil {
			return err
		}
		return s.Chmod(dir, mode)
	})
	if err != nil {
		return fmt.Errorf("setting the mode of %s in HDFS: %w", dir, err)
	}
	return nil
}
