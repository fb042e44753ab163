package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer"
)

type report struct {
	// Stats, if set, go into the summary. Copy sets them.
	Stats *transfer.Stats
	// Summary says what the job did.
	Summary string

	json     bool
	start    time.Time
	bar      *progressbar.ProgressBar
	lastLine time.Time
	rejects
}

// Note prints a line on stderr.
func (c *Command) Note(format string, args ...any) {
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", c.Name(), fmt.Sprintf(format, args...))
}

// Copy is transfer.Copy with the options of [Command.CopyOptions].
func (c *Command) Copy(ctx context.Context, dst transfer.Sink, src transfer.Source) error {
	opts, err := c.CopyOptions()
	if err != nil {
		return errors.Join(err, src.Close())
	}
	stats, err := transfer.Copy(ctx, dst, src, opts)
	if c.Stats = &stats; err == nil && stats.Written == 0 && stats.Rejected > 0 {
		return errors.New("no row was written")
	}
	return err
}

// CopyOptions shows progress, and applies --max-rejects and --reject-file.
func (c *Command) CopyOptions() (*transfer.Options, error) {
	c.lastLine = time.Now()
	if term.IsTerminal(int(os.Stderr.Fd())) {
		c.bar = progressbar.NewOptions64(-1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(c.Name()),
			progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("rows"),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSpinnerType(14))
	}
	return &transfer.Options{MaxRejects: c.maxRejects, OnReject: c.reject, OnProgress: c.progress}, c.openRejects()
}

func (c *Command) progress(s transfer.Stats) {
	if c.bar != nil {
		_ = c.bar.Set64(s.Read)
	} else if time.Since(c.lastLine) > max(10*time.Second, s.Elapsed/3) { // ever rarer, so a long job logs few lines
		c.lastLine = time.Now()
		c.Note("%d rows read", s.Read)
	}
}

func (c *Command) exit(err error) {
	if c.bar != nil {
		_ = c.bar.Finish()
	}
	elapsed, code := time.Since(c.start).Round(10*time.Millisecond), 0
	if _, missing := errors.AsType[*hivesql.MissingError](err); missing {
		err = usageError{fmt.Errorf("%w: give each as -name value", err)}
	}
	if c.json {
		c.printJSON(err, elapsed)
	}
	switch _, misused := errors.AsType[usageError](err); {
	case misused:
		code = 2
		c.Note("%v (see --help)", err)
	case err != nil && c.Stats != nil && c.Stats.Read > 0:
		code = 1
		c.Note("failed (%v): %v", c.Stats, err)
	case err != nil:
		code = 1
		c.Note("%v", err)
	case c.Stats != nil:
		c.Note("%s: %v, in %v", c.Summary, c.Stats, elapsed)
	case c.Summary != "":
		c.Note("%s, in %v", c.Summary, elapsed)
	}
	os.Exit(code)
}

func (c *Command) printJSON(failure error, elapsed time.Duration) {
	var stats transfer.Stats
	if c.Stats != nil {
		stats = *c.Stats
	}
	summary := struct {
		OK       bool    `json:"ok"`
		DryRun   bool    `json:"dry_run"`
		Summary  string  `json:"summary,omitempty"`
		Error    string  `json:"error,omitempty"`
		Read     int64   `json:"read"`
		Written  int64   `json:"written"`
		Skipped  int64   `json:"skipped"`
		Rejected int64   `json:"rejected"`
		Adjusted int64   `json:"adjusted"`
		Seconds  float64 `json:"seconds"`
	}{failure == nil, c.DryRun, c.Summary, "", stats.Read, stats.Written, stats.Skipped, stats.Rejected, stats.Adjusted, elapsed.Seconds()}
	if failure != nil {
		summary.Error = failure.Error()
	}
	if err := json.NewEncoder(os.Stdout).Encode(summary); err != nil {
		c.Note("%v", err)
	}
}
