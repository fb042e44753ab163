package cli

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/pflag"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/hivesql/jobfile"
)

// ReadJob reads a job file, and fills its placeholders. A key that names an option sets it,
// unless the command line has.
func (c *Command) ReadJob(name string) (*jobfile.Job, error) {
	data, err := c.readFile(name)
	if err != nil {
		return nil, err
	}
	// The file is not yet decoded. Without its NUL bytes, UTF-16 spells an option's name as ASCII does.
	withoutNULs := bytes.ReplaceAll(data, []byte{0}, nil)
	if err := c.checkUnusedParams(withoutNULs); err != nil {
		return nil, err
	}
	job, err := c.parseJob(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}

	c.WarnOfLocalPaths(name+": hive_sql", slices.Concat(job.Setup, []hivesql.Statement{job.Query})...)
	return job, nil
}

func (c *Command) parseJob(data []byte) (*jobfile.Job, error) {
	var opts jobfile.Options
	if c.Changed("encoding") {
		opts.Encoding = c.encoding
	}
	c.VisitAll(func(f *pflag.Flag) {
		if f.Name != "raw" { // trusted SQL comes only from the command line
			opts.Settings = append(opts.Settings, f.Name)
		}
	})
	file, err := jobfile.Read(bytes.NewReader(data), &opts)
	if err != nil {
		return nil, err
	}

	for _, key := range file.Unused {
		c.Note("warning: the key %.60q is not used", key)
	}
	for _, option := range slices.Sorted(maps.Keys(file.Settings)) {
		if c.Changed(option) {
			continue
		}
		if err := c.SetOption(option, file.Settings[option]); err != nil {
			return nil, err
		}
	}
	return file.Job(c.Params, c.Raw)
}
