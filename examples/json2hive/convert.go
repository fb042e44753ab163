package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/jsonlog"
)

func (j *job) convertFile(ctx context.Context) (err error) {
	in, out := os.Stdin, io.Writer(os.Stdout)
	if j.src != "-" {
		if in, err = os.Open(j.src); err != nil {
			return err
		}
		defer in.Close()
	}
	if info, err := in.Stat(); err == nil && info.IsDir() {
		return cli.Usage("%s is a folder, so give --dst too", j.src)
	}
	if j.opts.Run, err = j.CopyOptions(); err != nil {
		return err
	}
	if j.DryRun {
		out = io.Discard
	}
	stats, err := jsonlog.Convert(ctx, out, in, j.columns, &j.opts)
	j.Summary, j.Stats = j.src, &stats
	return err
}

func (j *job) convertDay(ctx context.Context) error {
	// Publishing replaces the whole folder.
	if inside(j.dir(), j.src) || j.RejectFile != "" && inside(j.dir(), j.RejectFile) {
		return cli.Usage("--src and --reject-file must lie outside %s", j.dir())
	}
	day, err := jsonlog.ListDay(j.src, &j.files)
	if err != nil {
		return err
	}
	if len(day.Gaps) > 0 {
		j.Note("warning: there are no files for %s", strings.Join(day.Gaps, ", "))
	}
	if n := len(day.Strays); n > 0 {
		j.Note("warning: %d files are no part of the day, and are not read: %s", n, strings.Join(day.Strays[:min(n, 5)], ", "))
	}
	if j.DryRun {
		fmt.Printf("would convert %d files from %s into %s\n", len(day.Files), j.src, j.dir())
		return nil
	}
	if j.AllowsRejects() && j.RejectFile == "" {
		j.RejectFile = j.dir() + ".rejects.jsonl"
	}
	if err := os.MkdirAll(j.dst, 0o777); err != nil {
		return err
	}
	if j.opts.Run, err = j.CopyOptions(); err != nil {
		return err
	}
	stats, err := jsonlog.PublishDay(ctx, j.dir(), day.Files, j.columns, &j.opts)
	if j.Summary, j.Stats = j.dir(), &stats; stats.Rejected > 0 {
		j.Note("the rejected lines are in %s", j.RejectFile)
	}
	return err
}

func inside(dir, path string) bool {
	resolve := func(path string) string {
		path, _ = filepath.Abs(path)
		if real, err := filepath.EvalSymlinks(path); err == nil {
			return real
		}
		return path
	}
	relative, err := filepath.Rel(resolve(dir), resolve(path))
	return err == nil && filepath.IsLocal(relative)
}
