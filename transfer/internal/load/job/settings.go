package job

import (
	"context"

	"github.com/hivebridge/hivebridge/internal/hivesession"
	"github.com/hivebridge/hivebridge/transfer/internal/load/plan"
)

// maxOpenFiles is how many partitions a task may write at once. An open Parquet or ORC file takes many megabytes.
const maxOpenFiles = 8

// prepareSession sets what the job's statement needs to write to so many partitions.
func prepareSession(ctx context.Context, s *hivesession.Session, p *plan.Plan, partitions int) error {
	if p.Mode == plan.Merge && p.CanDelete() {
		// Each key comes once, so this check would only cost time and leave a temporary table. A refusal does no harm.
		_ = s.Set(ctx, "hive.merge.cardinality.check", "false")
	}
	return allowPartitions(ctx, s, p, partitions)
}

// allowPartitions lets one statement write to so many partitions that its rows choose.
func allowPartitions(ctx context.Context, s *hivesession.Session, p *plan.Plan, partitions int) error {
	// MERGE has no PARTITION clause, so to Hive all of its partitions are dynamic.
	isMerge := p.Mode == plan.Merge && p.CanDelete() && len(p.Definition.PartitionedBy) > 0
	if !p.IsDynamic() && !isMerge {
		return nil
	}

	settings := [][2]string{
		{"hive.exec.dynamic.partition", "true"},
		{"hive.exec.dynamic.partition.mode", "nonstrict"},
	}
	if partitions > maxOpenFiles {
		// With sorted rows, a task finishes one partition's file before it starts the next.
		settings = append(settings,
			[2]string{"hive.optimize.sort.dynamic.partition", "true"},
			[2]string{"hive.optimize.sort.dynamic.partition.threshold", "1"}, // the same, since Hive 4
		)
	}
	for _, setting := range settings {
		if err := s.Set(ctx, setting[0], setting[1]); err != nil {
			return err
		}
	}

	for _, limit := range []string{"hive.exec.max.dynamic.partitions", "hive.exec.max.dynamic.partitions.pernode"} {
		if err := s.Raise(ctx, limit, partitions); err != nil {
			return err
		}
	}
	return nil
}
