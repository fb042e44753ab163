package hdfsdir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"time"

	"github.com/colinmarc/hdfs/v2"
)

// Upload copies files into dir, which must not exist, and returns its hdfs:// URI. The folder appears only once
// it is whole. It is flat: a file from a subfolder has its position put before its name.
func (c *Client) Upload(ctx context.Context, dir string, from fs.FS, files []string) (uri string, err error) {
	dir = c.absolute(dir)
	draft := path.Join(path.Dir(dir), fmt.Sprintf(".%s.draft-%d", path.Base(dir), time.Now().UnixNano()))
	err = c.with(ctx, func(s *session) error {
		if _, err := s.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
			return cmp.Or(err, fs.ErrExist)
		}
		if err := s.MkdirAll(draft, 0o755); err != nil {
			return err
		}
		for i, name := range files {
			flat := path.Base(name)
			if flat != name {
				flat = fmt.Sprintf("%d-%s", i, flat)
			}
			if err := s.copy(path.Join(draft, flat), from, name); err != nil {
				return err
			}
		}
		uri = (&url.URL{Scheme: "hdfs", Host: cmp.Or(c.service, *s.namenode.Load())}).String() + dir
		return s.Rename(draft, dir)
	})
	if err != nil {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), dialTimeout)
		defer cancel()
		_ = c.RemoveAll(cleanup, draft) // if this fails too, what stays is hidden from Hive
		return "", fmt.Errorf("uploading to %s in HDFS: %w", dir, err)
	}
	return uri, nil
}

func (s *session) copy(to string, from fs.FS, name string) error {
	in, err := from.Open(name)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := s.Create(to)
	if err != nil {
		return err
	}
	if _, err := io.Copy(out, in); err != nil {
		return errors.Join(err, out.Abandon())
	}
	// The NameNode hears from the DataNodes a little after we do.
	for deadline := time.Now().Add(replyTimeout); ; time.Sleep(50 * time.Millisecond) {
		if err := out.Close(); !hdfs.IsErrReplicating(err) || time.Now().After(deadline) {
			return err
		}
	}
}

// RemoveAll deletes a folder and all that is in it, without passing through the trash.
func (c *Client) RemoveAll(ctx context.Context, dir string) error {
	if dir = c.absolute(dir); dir == "/" || dir == c.Home() {
		return fmt.Errorf("refusing to delete %s", dir)
	}
	return c.with(ctx, func(s *session) error { return s.RemoveAll(dir) })
}
