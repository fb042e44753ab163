package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
)

var (
	withScheme = regexp.MustCompile(`^([a-z][a-z0-9]+):(?://([^/]*))?(/.*)$`)
	braces     = regexp.MustCompile(`\{([^{}]*)\}`)
)

// locate returns the whole file system that a path lies in, and its name there.
func (j *job) locate(ctx context.Context, given string) (fsys fs.FS, name, where string, err error) {
	scheme, host := "", ""
	if m := withScheme.FindStringSubmatch(given); m != nil {
		scheme, host, given = m[1], m[2], m[3]
	}
	if scheme != "" && scheme != "hdfs" && (scheme != "file" || host != "") {
		return nil, "", "", cli.Usage("a path must be on HDFS, or be file:///path")
	}
	if scheme != "file" {
		if fsys, name, err := j.onHDFS(ctx, host, given); fsys != nil || err != nil {
			return fsys, name, "HDFS", err
		} else if scheme == "hdfs" {
			return nil, "", "", cli.Usage("hdfs:// without a host needs HDFS_ADDR or HADOOP_CONF_DIR")
		}
	}
	given, err = filepath.Abs(given)
	root := filepath.VolumeName(given) + string(filepath.Separator)
	return os.DirFS(root), path.Clean("./" + filepath.ToSlash(strings.TrimPrefix(given, root))), "the local disk", err
}

// A remote is a connection to HDFS, which lasts as long as the program.
type remote struct {
	root fs.FS // nil if no HDFS is configured
	home string
}

func (j *job) onHDFS(ctx context.Context, host, given string) (fs.FS, string, error) {
	r, known := j.remotes[host]
	if !known {
		client, err := j.HDFS(ctx, host)
		if client != nil {
			r.home = client.Home()
			r.root, err = client.FS(ctx, "/")
		}
		if j.remotes[host] = r; err != nil {
			return nil, "", err
		}
	}
	if !path.IsAbs(given) {
		given = path.Join(r.home, given)
	}
	return r.root, path.Clean("./" + path.Clean(given)), nil
}

// find expands the export paths.
func (j *job) find(ctx context.Context) (fsys fs.FS, found []string, where string, err error) {
	for _, dir := range j.dirs {
		in, name, place, err := j.locate(ctx, dir)
		if err != nil {
			return nil, nil, "", err
		}
		if fsys != nil && in != fsys {
			return nil, nil, "", cli.Usage("the export paths lie on different file systems")
		}
		fsys, where = in, place
		matches, err := glob(fsys, name)
		if err != nil {
			return nil, nil, "", err
		}
		if len(matches) == 0 {
			return nil, nil, "", fmt.Errorf("nothing on %s matches %s", where, dir)
		}
		found = append(found, slices.DeleteFunc(matches, func(match string) bool {
			return strings.ContainsAny(path.Base(match)[:1], "_.") && (match != name || len(j.dirs) > 1) // such as _SUCCESS
		})...)
	}
	slices.Sort(found)
	return fsys, append([]string{}, slices.Compact(found)...), where, nil
}

// glob takes Hadoop's {a,b} too. Unlike fs.Glob, it reports a folder that cannot be read, whose rows would be missed.
func glob(fsys fs.FS, pattern string) (matches []string, err error) {
	if _, err := fs.Stat(fsys, pattern); err == nil {
		return []string{pattern}, nil
	}
	if m := braces.FindStringSubmatchIndex(pattern); m != nil {
		for choice := range strings.SplitSeq(pattern[m[2]:m[3]], ",") {
			more, err := glob(fsys, pattern[:m[0]]+choice+pattern[m[1]:])
			if matches = append(matches, more...); err != nil {
				return nil, err
			} else if len(more) == 0 {
				return nil, fmt.Errorf("nothing matches the choice %q in /%s", choice, pattern)
			}
		}
		return matches, nil
	}
	if pattern == "." {
		return nil, nil
	}
	parents, err := glob(fsys, path.Dir(pattern))
	for _, parent := range parents {
		if info, err := fs.Stat(fsys, parent); err == nil && (!info.IsDir() || parent != path.Dir(pattern) && strings.ContainsAny(info.Name()[:1], "_.")) {
			continue
		}
		entries, err := fs.ReadDir(fsys, parent)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if ok, _ := path.Match(path.Base(pattern), e.Name()); ok {
				matches = append(matches, path.Join(parent, e.Name()))
			}
		}
	}
	return matches, err
}
