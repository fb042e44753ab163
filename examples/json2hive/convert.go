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

// useReport hands the conversion the progress bar and the reject options.
func (j *job) useReport() error {
	run, err := j.CopyOptions()
	j.opts.MaxRejects, j.opts.OnReject, j.opts.OnProgress = run.MaxRejects, run.OnReject, run.OnProgress
	return err
}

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
	if err := j.useReport(); err != nil {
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
	if named, err := cli.Day("", filepath.Base(j.src), nil); err == nil && !j.Changed("day") && !named.Equal(j.files.Date) {
		return cli.Usage("--src is named after another day than yesterday, so give --day")
	}
	// Publishing replaces the whole folder.
	if cli.Contains(j.dir(), j.src) || j.RejectFile != "" && cli.Contains(j.dir(), j.RejectFile) {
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
		return jsonlog.CheckFolder(j.dir(), &j.opts)
	}
	usual := j.dir() + ".rejects.jsonl"
	if j.AllowsRejects() && j.RejectFile == "" {
		j.RejectFile = usual
	}
	if err := os.MkdirAll(j.dst, 0o777); err != nil {
		return err
	}
	if err := j.useReport(); err != nil {
		return err
	}
	stats, err := jsonlog.PublishDay(ctx, j.dir(), day.Files, j.columns, &j.opts)
	if j.Summary, j.Stats = j.dir(), &stats; stats.Rejected > 0 {
		j.Note("the rejected lines are in %s", j.RejectFile)
	} else if err == nil {
		_ = os.Remove(usual) // an earlier run's, if any, no longer describes the day
	}
	return err
}
