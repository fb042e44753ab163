package hdfsdir

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"

	"github.com/colinmarc/hdfs/v2"
)

// FS returns the tree below dir. It holds a connection until the context ends or the client closes.
func (c *Client) FS(ctx context.Context, dir string) (fs.FS, error) {
	s, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	return &tree{s, c.absolute(dir)}, nil
}

func (c *Client) absolute(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(c.Home(), name)
}

type tree struct {
	session *session
	root    string
}

func (t *tree) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	reader, err := t.session.Open(path.Join(t.root, name))
	if err != nil {
		return nil, cmp.Or(t.session.ctx.Err(), err)
	}
	return &file{reader: reader, ctx: t.session.ctx}, nil
}

type file struct {
	reader *hdfs.FileReader
	ctx    context.Context
	read   int64
}

func (f *file) Stat() (fs.FileInfo, error) { return withType{f.reader.Stat()}, nil }

func (f *file) Close() error { return f.reader.Close() }

func (f *file) Read(p []byte) (int, error) {
	n, err := f.reader.Read(p)
	if f.read += int64(n); errors.Is(err, io.EOF) && f.read < f.reader.Stat().Size() {
		err = io.ErrUnexpectedEOF // a DataNode that hangs up must not look like the end of the file
	}
	if err != nil {
		err = cmp.Or(f.ctx.Err(), err)
	}
	return n, err
}

func (f *file) ReadDir(n int) ([]fs.DirEntry, error) {
	infos, err := f.reader.Readdir(n)
	entries := make([]fs.DirEntry, len(infos))
	for i, info := range infos {
		entries[i] = fs.FileInfoToDirEntry(withType{info})
	}
	return entries, err
}

// withType makes sure that a folder's mode says that it is one.
type withType struct{ fs.FileInfo }

func (i withType) Mode() fs.FileMode {
	if i.IsDir() {
		return i.FileInfo.Mode() | fs.ModeDir
	}
	return i.FileInfo.Mode()
}
