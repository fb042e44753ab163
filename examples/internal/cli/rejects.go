package cli

import (
	"context"
	"errors"

	"github.com/hivebridge/hivebridge/internal/ctxio"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/rejectfile"
)

// rejectsShown is how many rejected rows go to stderr if there is no file for them.
const rejectsShown = 10

type rejectOptions struct {
	// RejectFile is --reject-file.
	RejectFile string

	fileOption       string
	maxRejects       int64
	allowAllRejected bool
	rejectsSeen      int
}

// UseRejects adds the options for bad rows.
func (c *Command) UseRejects() {
	c.UseRejectLimit("reject-file")
	c.BoolVar(&c.allowAllRejected, "allow-all-rejected", false, "accept a run in which every row is left out")
}

// UseRejectLimit is [Command.UseRejects] for a program that writes no rows. It names the option for RejectFile.
func (c *Command) UseRejectLimit(fileOption string) {
	c.fileOption = fileOption
	c.Int64Var(&c.maxRejects, "max-rejects", 0, "leave out up to `N` bad rows")
	c.StringVar(&c.RejectFile, fileOption, "", "write the rows that were left out to this `file`, as JSON lines")
}

// AllowsRejects reports whether --max-rejects is above zero.
func (c *Command) AllowsRejects() bool { return c.maxRejects > 0 }

// Copy is transfer.Copy under [Command.Move]. It takes the local files and folders that the source reads.
func (c *Command) Copy(ctx context.Context, dst transfer.Sink, src transfer.Source, inputs ...string) error {
	defer src.Close()
	err := c.Move(inputs, func(opts *transfer.Options) (transfer.Stats, error) {
		return transfer.Copy(ctx, dst, src, opts)
	})
	if err != nil {
		return err
	}
	return c.CheckWritten(*c.Stats)
}

// CheckWritten fails a run whose rows were all rejected, unless --allow-all-rejected accepts that.
func (c *Command) CheckWritten(stats transfer.Stats) error {
	if stats.Written == 0 && stats.Rejected > 0 && !c.allowAllRejected {
		return errors.New("no row was written: --allow-all-rejected accepts that")
	}
	return nil
}

// Move gives a run its progress and its options for bad rows, and keeps its counts for the summary.
// The reject file must lie outside the paths, which are what the run reads or replaces.
func (c *Command) Move(paths []string, run func(*transfer.Options) (transfer.Stats, error)) error {
	opts := &transfer.Options{
		MaxRejects:       c.maxRejects,
		AllowAllRejected: c.allowAllRejected,
		OnReject:         c.showReject,
		OnProgress:       c.showProgress,
		Logger:           c.Logger,
	}
	var rejects *rejectfile.File
	if c.RejectFile != "" && !c.DryRun {
		var err error
		rejects, err = c.createRejectFile(paths)
		if err != nil {
			return err
		}
		opts.OnReject = rejects.Write
	}

	c.startProgress()
	stats, err := run(opts)
	c.Stats = &stats
	if rejects == nil {
		return err
	}

	err = rejects.Finish(err)
	if rejects.Rows() > 0 {
		c.Note("the rejected rows are in %s", rejects.Path())
	}
	return err
}

// createRejectFile ends with Ctrl-C or --timeout, since opening a named pipe waits for a reader.
func (c *Command) createRejectFile(paths []string) (*rejectfile.File, error) {
	ctx, release := c.context()
	defer release()

	file, err := ctxio.Call(ctx, func() (*rejectfile.File, error) { return rejectfile.Create(c.RejectFile, paths...) })
	return file, withCause(ctx, err)
}

func (c *Command) showReject(bad *transfer.RowError) error {
	c.rejectsSeen++
	if c.rejectsSeen <= rejectsShown {
		c.Note("rejected %s", c.message(bad))
	}
	if c.rejectsSeen == rejectsShown+1 {
		c.Note("more rows are rejected: --%s keeps them all", c.fileOption)
	}
	return nil
}
