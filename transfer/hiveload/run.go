package hiveload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/folder"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// spoolFormat can hold any value, since it escapes.
var spoolFormat = hivetext.Format{Escape: `\`}

// A run spools a Sink's rows to local files, and then loads those.
type run struct {
	plan    *plan
	ledger  *transfer.Ledger
	staging *staging
	encoder *hivetext.Encoder
	clock   *clockCheck
	spool   *spool
	parts   folder.Parts
	rows    folder.RowWriter
}

func (s *Sink) begin(ctx context.Context, schema transfer.Schema, ledger *transfer.Ledger) (transfer.Run, error) {
	r, err := s.newRun(ctx, schema, ledger)
	if err != nil {
		return nil, fmt.Errorf("table %s: %w", s.table, err)
	}
	return r, nil
}

func (s *Sink) newRun(ctx context.Context, schema transfer.Schema, ledger *transfer.Ledger) (*run, error) {
	p, err := readPlan(ctx, s.hive, request{table: s.table, partition: s.opts.Partition, fields: schema.Names()})
	if err != nil {
		return nil, err
	}
	if err := claimTarget(p, ledger); err != nil {
		return nil, err
	}
	logger := cmp.Or(s.opts.Logger, ledger.Logger())
	if err := checkRights(ctx, s.hive, p, s.opts, logger); err != nil {
		return nil, err
	}

	r := &run{plan: p, ledger: ledger, staging: newStaging(s.hive, p, s.opts, logger)}
	r.rows = folder.RowWriter{Parts: &r.parts, Ledger: ledger}
	r.encoder, err = hivetext.NewEncoder(spoolFormat, p.columns)
	if err != nil {
		return nil, err
	}
	r.clock, err = newClockCheck(ctx, s.hive, p, logger)
	if err != nil {
		return nil, err
	}
	r.spool, err = newSpool(s.opts)
	if err != nil {
		return nil, err
	}
	r.parts.Dir = r.spool.dir
	return r, nil
}

// claimTarget refuses what another branch of a CopyAll overwrites too, since the later commit would win.
func claimTarget(p *plan, ledger *transfer.Ledger) error {
	partition := hivesql.Partition{}
	for key, value := range p.partition {
		partition[strings.ToLower(key)] = value
	}
	target := p.definition.Location + "/" + partition.String()

	owner := transfer.Shared(ledger, target, func() *plan { return p })
	if owner != p {
		return errors.New("another branch overwrites the same table or partition, so one's rows would be lost")
	}
	return nil
}

func (r *run) Write(ctx context.Context, b *transfer.Batch) error {
	r.rows.Encode = func(lines []byte, row transfer.Row) ([]byte, error) {
		if err := r.plan.checkStorable(row); err != nil {
			return lines, err
		}
		if err := r.clock.check(ctx, row); err != nil {
			return lines, err
		}
		return r.encoder.Append(lines, row)
	}
	return r.rows.Write(b)
}

func (r *run) Stage(ctx context.Context) error {
	if err := r.stage(ctx); err != nil {
		return fmt.Errorf("loading %s: %w", r.plan.table, err)
	}
	return nil
}

func (r *run) stage(ctx context.Context) error {
	if err := r.parts.Close(); err != nil {
		return err
	}
	if r.rows.Written == 0 {
		if err := r.ledger.CheckEmpty(r.staging.opts.AllowEmpty); err != nil {
			return err
		}
	}
	if err := r.checkNoInputs(); err != nil {
		return err
	}

	files := Files{Dir: r.parts.Dir, Format: spoolFormat}
	for _, part := range r.parts.Done {
		files.Names = append(files.Names, part.Name)
	}
	r.ledger.Report(transfer.Progress{Phase: transfer.PhaseWriting, Total: r.rows.Written})
	return r.staging.stage(ctx, files, r.rows.Written)
}

// checkNoInputs refuses to overwrite a local folder that holds a file which this run has read.
func (r *run) checkNoInputs() error {
	location, isLocal := strings.CutPrefix(r.plan.location, "file:")
	if !isLocal {
		return nil
	}
	// A folder that we may not list has hardly given us an input, so that is no failure.
	input, _ := folder.Find(location, r.ledger.IsInput)
	if input != "" {
		return fmt.Errorf("its location is %s, so overwriting it would delete the input %s", r.plan.location, input)
	}
	return nil
}

func (r *run) Commit(ctx context.Context) error {
	r.ledger.Report(transfer.Progress{Phase: transfer.PhaseCommitting, Total: r.rows.Written})
	if err := r.staging.overwrite(ctx, r.rows.Written); err != nil {
		if r.staging.overwritten {
			r.ledger.Kept(r.rows.Written)
		}
		return fmt.Errorf("loading %s: %w", r.plan.table, err)
	}
	r.ledger.Committed(r.rows.Written)
	return nil
}

func (r *run) Close(ctx context.Context) error {
	r.staging.cleanUp(ctx)
	r.parts.Abandon()
	return r.spool.Close()
}
