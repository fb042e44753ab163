package hdfsdir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hivebridge/hivebridge/internal/textfile"
)

// Locator finds a path as Hadoop's programs do: by its scheme, hdfs: or file:, and without one on HDFS if that is
// configured, or else on the local disk. The zero Locator takes HDFS from Hadoop's settings.
type Locator struct {
	// Address and Options are as in [Open], for a path that names no host.
	Address string
	Options *Options

	remotes map[string]*remote // by the host in the path; nil if no HDFS is configured
}

// Place is where a path lies.
type Place struct {
	// FS is the whole file system. Unlike most, it takes absolute paths, so that messages show them whole.
	// The FS of two places is equal if they lie on one file system.
	FS     fs.FS
	Path   string
	OnHDFS bool
}

// Where returns "HDFS" or "the local disk".
func (p Place) Where() string {
	if p.OnHDFS {
		return "HDFS"
	}
	return "the local disk"
}

// ErrBadPath means that a path names a file system which cannot be reached.
var ErrBadPath = errors.New("a path must be on HDFS, or be file:///path")

// withScheme captures the scheme, the host and the path. One letter is a drive, not a scheme.
var withScheme = regexp.MustCompile(`^([a-z][a-z0-9]+):(?://([^/]*))?(/.*)$`)

// Locate finds a path, which need not exist. The place can be read until the context ends or the locator closes.
func (l *Locator) Locate(ctx context.Context, given string) (Place, error) {
	var scheme, host string
	if match := withScheme.FindStringSubmatch(given); match != nil {
		scheme, host, given = match[1], match[2], match[3]
	}
	if scheme == "file" && host == "" {
		return localPlace(given)
	}
	if scheme != "" && scheme != "hdfs" {
		return Place{}, ErrBadPath
	}

	r, err := l.remoteAt(ctx, host)
	switch {
	case err != nil:
		return Place{}, err
	case r != nil:
		return Place{FS: r, Path: r.client.absolute(given), OnHDFS: true}, nil
	case scheme == "hdfs":
		return Place{}, fmt.Errorf("%w: hdfs:// needs a host, since %w", ErrBadPath, ErrNotConfigured)
	}
	return localPlace(given)
}

func localPlace(given string) (Place, error) {
	absolute, err := filepath.Abs(given)
	return Place{FS: textfile.Local{}, Path: filepath.ToSlash(absolute)}, err
}

func (l *Locator) remoteAt(ctx context.Context, host string) (*remote, error) {
	if r, known := l.remotes[host]; known {
		return r, nil
	}
	r, err := openRemote(ctx, cmp.Or(host, l.Address), l.Options)
	if err != nil && !errors.Is(err, ErrNotConfigured) {
		return nil, err
	}
	if l.remotes == nil {
		l.remotes = map[string]*remote{}
	}
	l.remotes[host] = r
	return r, nil
}

// Close ends its connections.
func (l *Locator) Close() (err error) {
	for _, r := range l.remotes {
		if r != nil {
			err = errors.Join(err, r.client.Close())
		}
	}
	l.remotes = nil
	return err
}

// A remote is the whole of one HDFS, as an fs.FS that takes absolute paths.
type remote struct {
	client *Client
	root   fs.FS
}

func openRemote(ctx context.Context, address string, opts *Options) (*remote, error) {
	client, err := Open(ctx, address, opts)
	if err != nil {
		return nil, err
	}
	root, err := client.FS(ctx, "/")
	if err != nil {
		return nil, errors.Join(err, client.Close())
	}
	return &remote{client: client, root: root}, nil
}

func (r *remote) Open(name string) (fs.File, error) {
	return r.root.Open(path.Clean("./" + strings.TrimPrefix(name, "/")))
}
