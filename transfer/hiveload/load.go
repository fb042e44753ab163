package hiveload

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/internal/hivesession"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hiveload/internal/route"
	"github.com/hivebridge/hivebridge/transfer/internal/load/clock"
	"github.com/hivebridge/hivebridge/transfer/internal/load/job"
	"github.com/hivebridge/hivebridge/transfer/internal/load/plan"
	"github.com/hivebridge/hivebridge/transfer/internal/load/spool"
)

// Load puts the files into "table" or "database.table", and returns the number of rows. By default it overwrites.
// Without the Format or PartitionBy option, an overwrite always runs a job. While it runs, nothing else
// may use the session.
func Load(ctx context.Context, hive ddlgen.Hive, table string, files Files, opts *Options) (rows int64, err error) {
	rows, err = load(ctx, hive, table, files, *cmp.Or(opts, &Options{}))
	if err != nil {
		return 0, fmt.Errorf("loading %s: %w", table, err)
	}
	return rows, nil
}

// Check does those checks of [Load] that read no file, so that a job can fail before it makes the files.
// On a server with authorisation, that includes staging an empty file.
func Check(ctx context.Context, hive ddlgen.Hive, table string, files Files, opts *Options) error {
	if _, err := planFiles(ctx, hive, table, files, *cmp.Or(opts, &Options{})); err != nil {
		return fmt.Errorf("table %s: %w", table, err)
	}
	return nil
}

func planFiles(ctx context.Context, hive ddlgen.Hive, table string, files Files, opts Options) (*plan.Plan, error) {
	p, err := plan.Read(ctx, hive, opts.request(table, files.Columns))
	if err != nil {
		return nil, err
	}
	if err := checkApart(p, files.Dir); err != nil {
		return nil, err
	}
	return p, checkRights(ctx, opts.newArea(hive), p)
}

func load(ctx context.Context, hive ddlgen.Hive, table string, files Files, opts Options) (int64, error) {
	p, err := planFiles(ctx, hive, table, files, opts)
	if err != nil {
		return 0, err
	}
	opened, err := files.open(ctx, p)
	if err != nil {
		return 0, err
	}
	defer opened.source.Close()

	if p.Mode == plan.Overwrite && !p.IsDynamic() && opts.Format == nil {
		return loadAsTheyAre(ctx, hive, p, opened, opts)
	}
	return loadRowByRow(ctx, hive, p, opened, opts)
}

// loadAsTheyAre checks the files, and then stages those very files.
func loadAsTheyAre(ctx context.Context, hive ddlgen.Hive, p *plan.Plan, files *openFiles, opts Options) (int64, error) {
	area := opts.newArea(hive)
	defer area.CleanUpAfter(ctx)

	rows, err := checkRows(ctx, area.Session, p, files)
	if err != nil {
		return 0, err
	}
	if rows == 0 {
		if err := transfer.NewLedger(nil).CheckEmpty(opts.AllowEmpty); err != nil {
			return 0, err
		}
	}

	in := job.Input{
		Table: ddlgen.Table{Columns: job.Columns(p), Text: &files.Format},
		Files: spool.Files{Dir: files.Dir, Names: files.Names, Rows: rows},
		Rows:  map[plan.ID]int64{p.Target.ID: rows},
	}
	overwrite, err := job.Stage(ctx, area, p, in, nil)
	if err != nil {
		return 0, err
	}
	if err := files.checkUnchanged(); err != nil {
		return 0, err
	}
	_, err = overwrite.Commit(ctx)
	return rows, err
}

// checkRows reads the files as the table's types, since Hive would turn what does not fit into NULL.
func checkRows(ctx context.Context, s *hivesession.Session, p *plan.Plan, files *openFiles) (rows int64, err error) {
	times, err := clock.New(ctx, s, p, clock.InsertTrial(s, p.Definition))
	if err != nil {
		return 0, err
	}
	check := func(ctx context.Context, row transfer.Row) error {
		if err := p.CheckForJob(row); err != nil {
			return err
		}
		return times.Row(ctx, row)
	}

	stats, err := transfer.Copy(ctx, route.RowFunc(check), files.source, nil)
	if err != nil {
		return 0, err
	}
	return stats.Written, files.checkCounts(stats.Written, stats.Skipped)
}

// loadRowByRow takes the rows of the files the way that a Sink takes any rows.
func loadRowByRow(ctx context.Context, hive ddlgen.Hive, p *plan.Plan, files *openFiles, opts Options) (int64, error) {
	begin := func(ctx context.Context, _ transfer.Schema, ledger *transfer.Ledger) (transfer.Run, error) {
		r, err := newRun(ctx, hive, p, opts, ledger)
		if err != nil {
			return nil, err
		}
		return filesRun{run: r, files: files}, nil
	}
	stats, err := transfer.Copy(ctx, transfer.NewSink(begin), files.source, nil)
	return stats.Written, err
}

// A filesRun is a run that checks the files' counts first, and leaves it to Load to name the table.
type filesRun struct {
	*run
	files *openFiles
}

func (r filesRun) Stage(ctx context.Context) error {
	if err := r.files.checkCounts(r.route.Rows, r.ledger.Stats().Skipped); err != nil {
		return err
	}
	return r.stage(ctx)
}

func (r filesRun) Commit(ctx context.Context) error { return r.commit(ctx) }
