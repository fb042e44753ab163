package hivetable

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
	"github.com/hivebridge/hivebridge/transfer/hiveparquet"
)

// Options tunes a sink.
type Options struct {
	HDFS hiveload.HDFS
	// Key, if set, has the positions of the source's columns by which new rows replace old ones.
	Key []int
	// KeepIfEmpty has an overwrite with no rows change nothing.
	KeepIfEmpty bool
	// BeforeCommit, if set, is called just before the table changes. To give its receipt,
	// an append has Hive count the rows that the table, or the named partition, has until then.
	BeforeCommit func(Receipt) error
}

// NewSink returns a sink for the result of [Target.Rows]. If it makes the table, a failed run drops that again,
// unless it has rows.
func (t *Target) NewSink(opts Options) *transfer.Lifecycle {
	begin := func(ctx context.Context, schema transfer.Schema, ledger *transfer.Ledger) (transfer.Run, error) {
		r := &run{target: t, opts: opts, ledger: ledger}
		r.load = hiveload.NewSink(t.hive, t.quotedName(), &hiveload.Options{
			Mode:        t.mode(opts.Key),
			Partition:   t.spec.partition(),
			PartitionBy: t.dynamicPartitions(),
			Format:      hiveparquet.Format{},
			HDFS:        opts.HDFS,
			AllowEmpty:  true,
		})
		return r, r.begin(ctx, schema)
	}
	return transfer.NewSink(begin)
}

func (t *Target) mode(key []int) hiveload.Mode {
	if t.spec.Overwrite {
		return hiveload.Overwrite()
	}
	if key == nil {
		return hiveload.Append()
	}

	var names []string
	for _, i := range key {
		names = append(names, t.fields[i].Name)
	}
	return hiveload.Merge(names...)
}

type run struct {
	target *Target
	opts   Options
	ledger *transfer.Ledger
	load   *hiveload.Sink

	receipt Receipt
	// isOurs says that this run made the table, and has not begun to fill it.
	isOurs bool
}

func (r *run) begin(ctx context.Context, schema transfer.Schema) error {
	t := r.target
	if t.CreateSQL != "" {
		if err := t.table.Create(ctx, t.hive); err != nil {
			return err
		}
		r.isOurs = true
	}
	if err := r.load.Begin(ctx, schema, r.ledger); err != nil {
		return errors.Join(err, r.dropOurs(ctx))
	}
	return nil
}

func (r *run) Write(ctx context.Context, b *transfer.Batch) error { return r.load.Write(ctx, b) }

func (r *run) rows() int64 {
	stats := r.ledger.Stats()
	return stats.Read - stats.Skipped - stats.Rejected
}

func (r *run) changesNothing() bool {
	empties := r.target.spec.Overwrite && !r.opts.KeepIfEmpty
	return r.rows() == 0 && !empties
}

func (r *run) Stage(ctx context.Context) error {
	if r.rows() == 0 {
		if err := r.ledger.CheckEmpty(true); err != nil {
			return err
		}
	}
	if r.changesNothing() {
		return nil
	}

	start := time.Now()
	if err := r.load.Stage(ctx); err != nil || r.opts.BeforeCommit == nil {
		return err
	}

	t := r.target
	r.receipt = Receipt{Table: t.quotedName(), Partition: t.spec.partition(), Rows: r.rows()}
	r.receipt.Repeatable = t.spec.Overwrite || r.opts.Key != nil
	if !r.receipt.Repeatable {
		before, err := r.receipt.count(ctx, t.hive, r.ledger.Logger())
		if err != nil {
			return fmt.Errorf("counting the rows of %s, for --state: %w", t, err)
		}
		r.receipt.RowsBefore = before
	}
	r.receipt.EndsBy = time.Now().Add(patience(time.Since(start))).UTC().Truncate(time.Second)
	return nil
}

func (r *run) Commit(ctx context.Context) error {
	r.isOurs = false
	if r.changesNothing() {
		return nil
	}
	if r.opts.BeforeCommit != nil {
		if err := r.opts.BeforeCommit(r.receipt); err != nil {
			return err
		}
	}
	return r.load.Commit(ctx)
}

func (r *run) Close(ctx context.Context) error {
	return errors.Join(r.load.Abort(ctx), r.dropOurs(ctx))
}

func (r *run) dropOurs(ctx context.Context) error {
	if !r.isOurs {
		return nil
	}
	r.isOurs = false
	if err := r.target.dropIfEmpty(ctx); err != nil {
		return fmt.Errorf("the new table %s stays: %w", r.target, err)
	}
	return nil
}

// dropIfEmpty spares the rows that another run has added, and the files that were in the table's folder before it.
func (t *Target) dropIfEmpty(ctx context.Context) error {
	rows, err := t.hive.QueryAll(ctx, "SELECT * FROM "+t.quotedName()+" LIMIT 1")
	if err != nil {
		return err
	}
	if len(rows) > 0 {
		return errors.New("it has rows that are not from this import")
	}

	// A query shows neither hidden files nor those outside a partition, and DROP would delete them.
	inUsersFolder := t.table.Location != ""
	if inUsersFolder || len(t.table.PartitionedBy) > 0 {
		const keepFiles = " SET TBLPROPERTIES ('EXTERNAL' = 'TRUE', 'external.table.purge' = 'false')"
		_, err = t.hive.QueryAll(ctx, "ALTER TABLE "+t.quotedName()+keepFiles)

		// Hive can refuse that for a transactional table. Then only a folder of Hive's own choosing may go.
		if err != nil && inUsersFolder {
			return fmt.Errorf("dropping it would delete all that is in %s: %w", t.table.Location, err)
		}
	}
	_, err = t.hive.QueryAll(ctx, "DROP TABLE IF EXISTS "+t.quotedName())
	return err
}
