package jsonlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/hivebridge/hivebridge/internal/folder"
	"github.com/hivebridge/hivebridge/transfer"
)

// PublishDay converts files into dir, such as ROOT/20141211. It writes a few large text files, then _manifest.json,
// and last an empty marker named after the folder, 20141211.ok.
//
// All of them are synced in a hidden folder, which then takes dir's place. So a marker always means a whole day,
// a rerun replaces and never doubles, and of two runs at once the later one wins.
func PublishDay(ctx context.Context, dir string, files []string, columns []Column, opts *Options) (transfer.Stats, error) {
	opts = cmp.Or(opts, &Options{})
	check := func() error { return CheckFolder(dir, opts) }
	if err := check(); err != nil {
		return transfer.Stats{}, err
	}
	draft, err := folder.Begin(dir)
	if err != nil {
		return transfer.Stats{}, err
	}
	defer draft.Close()
	parts := folder.Parts{Dir: draft.Path}
	defer parts.Abandon()
	stats, err := convert(ctx, newInput(nil, files, opts.MaxLine), columns, opts, parts.Write)
	if err == nil && stats.Written == 0 && !opts.AllowEmpty {
		err = fmt.Errorf("%w: the AllowEmpty option (--allow-empty) publishes an empty day", transfer.ErrEmpty)
	}
	for _, step := range []func() error{
		parts.Close,
		func() error {
			return draft.WriteFile(manifestName, encodeManifest(stats, len(files), columns, opts.Format, parts.Done))
		},
		func() error { return draft.WriteFile(markerName(dir), nil) },
		ctx.Err,
		func() error { return draft.Publish(check) },
	} {
		if err == nil {
			err = step()
		}
	}
	if err != nil {
		stats.Written = 0
	}
	return stats, err
}

// CheckFolder returns the error with which [PublishDay] would refuse to replace dir.
func CheckFolder(dir string, opts *Options) error {
	if dir == "" {
		return errors.New("jsonlog: there is no folder to publish")
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || opts != nil && opts.ReplaceForeign {
		return err
	}
	var ours []string
	if m, err := readStored(dir); err == nil {
		ours = append(m.names(), manifestName, markerName(dir))
	}
	for _, e := range entries {
		if !slices.Contains(ours, e.Name()) {
			return fmt.Errorf("%s holds %s, which we did not write: the ReplaceForeign option (--replace) deletes it", dir, e.Name())
		}
	}
	return nil
}
