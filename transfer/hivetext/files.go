package hivetext

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
)

// A leaf is a folder of data files, or one such file.
type leaf struct {
	path      string
	partition hivesql.Partition
	listed    fs.FileInfo // of a file, to tell whether it changes before it is read
}

// isHidden reports whether Hive skips a file or folder of this name.
func isHidden(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") }

// partitions lists the folders that lie a level below dir for each key.
func partitions(ctx context.Context, fsys fs.FS, dir string, keys []hivesql.Column) ([]leaf, error) {
	level := []leaf{{path: dir}}
	for _, key := range keys {
		var next []leaf
		for _, parent := range level {
			children, err := subpartitions(ctx, fsys, parent, key.Name)
			if err != nil {
				return nil, err
			}
			next = append(next, children...)
		}
		level = next
	}
	return level, nil
}

// subpartitions lists the folders in parent, each of which must be called key=VALUE.
func subpartitions(ctx context.Context, fsys fs.FS, parent leaf, key string) ([]leaf, error) {
	entries, err := readDir(ctx, fsys, parent.path)
	if err != nil {
		return nil, err
	}

	var children []leaf
	for _, e := range entries {
		dir := path.Join(parent.path, e.Name())
		partition, err := hivesql.ParsePartition(e.Name())
		_, hasKey := partition[strings.ToLower(key)]
		if err != nil || !hasKey {
			return nil, fmt.Errorf("%s is not a partition folder %s=VALUE", dir, key)
		}
		maps.Copy(partition, parent.partition)
		children = append(children, leaf{path: dir, partition: partition})
	}
	return children, nil
}

// uploadSuffix ends the name of a file while `hdfs dfs -put` writes it.
const uploadSuffix = "._COPYING_"

func errUploading(name string) error { return fmt.Errorf("%s is still being uploaded", name) }

// readDir lists what Hive would read in a folder.
func readDir(ctx context.Context, fsys fs.FS, dir string) (visible []fs.DirEntry, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(fsys, dir)
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), uploadSuffix) {
			return nil, errUploading(path.Join(dir, e.Name()))
		}
		if !isHidden(e.Name()) {
			visible = append(visible, e)
		}
	}
	return visible, err
}

// transactionalFolder matches the folders in which an ACID table keeps its changes.
var transactionalFolder = regexp.MustCompile(`^(base|delta|delete_delta)_\d+`)

// dataFiles appends the files at or below l, in order of name.
func dataFiles(ctx context.Context, fsys fs.FS, files []leaf, l leaf) ([]leaf, error) {
	if strings.HasSuffix(l.path, uploadSuffix) {
		return nil, errUploading(l.path)
	}
	if l.listed == nil {
		info, err := fs.Stat(fsys, l.path)
		if err != nil {
			return nil, err
		}
		l.listed = info
	}
	if !l.listed.IsDir() {
		return append(files, l), nil
	}
	if transactionalFolder.MatchString(path.Base(l.path)) {
		return nil, fmt.Errorf("%s belongs to a transactional table, which only Hive can read", l.path)
	}

	entries, err := readDir(ctx, fsys, l.path)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		below := leaf{path: path.Join(l.path, e.Name()), partition: l.partition}
		if e.Type().IsRegular() { // on HDFS, this saves a call for each file
			below.listed, _ = e.Info() // if it fails, so does the Stat that takes its place
		}
		files, err = dataFiles(ctx, fsys, files, below)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
