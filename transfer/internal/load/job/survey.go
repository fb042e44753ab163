package job

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/hivebridge/hivebridge/internal/hivesession"
	"github.com/hivebridge/hivebridge/transfer/internal/load/clock"
	"github.com/hivebridge/hivebridge/transfer/internal/load/plan"
)

// planMerge returns the partitions that a merge changes. For a rewrite, it gives the rows that each will then hold.
func (j *Job) planMerge(ctx context.Context, in Input, times *clock.Check) (map[plan.ID]int64, error) {
	j.sql.repeatsKeys = true
	fresh, err := j.countByPartition(ctx, j.plan.IDOfFields(""), j.sql.latest()+" latest")
	if err != nil {
		return nil, err
	}

	repeats := in.Files.Rows - sum(fresh)
	j.sql.repeatsKeys = repeats > 0
	if repeats > 0 {
		j.area.Logger.InfoContext(ctx, "some rows repeat a key, and the last of each is merged", "rows", repeats)
	}
	if j.plan.CanDelete() {
		return fresh, nil
	}
	return j.survey(ctx, fresh, times)
}

// survey finds the partitions that hold a staged key, and adds their rows that stay to the fresh ones.
func (j *Job) survey(ctx context.Context, fresh map[plan.ID]int64, times *clock.Check) (map[plan.ID]int64, error) {
	if err := readAllOldRows(ctx, j.area.Session, j.plan); err != nil {
		return nil, err
	}

	var candidates []plan.ID // nil for all
	if j.plan.KeyFixesPartition() {
		candidates = plan.SortedIDs(fresh)
	}
	result, err := j.area.QueryAll(ctx, j.surveySQL(candidates, times))
	if err != nil {
		return nil, fmt.Errorf("looking for the old rows of the keys: %w", err)
	}

	after := maps.Clone(fresh)
	for _, row := range result {
		id := plan.ID(row[0].Text())
		all, allErr := row[1].Int64()
		staying, stayingErr := row[2].Int64()
		if err := errors.Join(allErr, stayingErr); err != nil {
			return nil, err
		}
		if staying == all && fresh[id] == 0 {
			continue // the partition is left alone
		}

		after[id] += staying
		if err := times.Suspects(ctx, row[3:]); err != nil {
			return nil, err
		}
	}

	from, stays := j.sql.oldRows(plan.SortedIDs(after))
	return after, times.NestedSuspects(ctx, j.area, "old.", from+" WHERE "+stays)
}

// readAllOldRows fails if a rewrite could overlook the rows in a subfolder, and so delete them.
func readAllOldRows(ctx context.Context, s *hivesession.Session, p *plan.Plan) error {
	if p.Mode != plan.Merge || p.IsTransactional() {
		return nil
	}
	if err := s.ReadSubfolders(ctx); err != nil {
		return fmt.Errorf("a merge would delete any rows in subfolders, which this session does not read: %w", err)
	}
	return nil
}

// surveySQL gives each partition's ID, its rows, those that stay, and the times among them that Hive might move.
func (j *Job) surveySQL(candidates []plan.ID, times *clock.Check) string {
	from, stays := j.sql.oldRows(candidates)
	id := j.plan.IDOfFields("old.")
	results := []string{id, "count(*)", "count(IF(" + stays + ", 1, NULL))"}
	results = append(results, times.SuspectsSQL("old.", stays)...)

	sql := "SELECT " + list(results) + " FROM " + from
	if j.plan.IsDynamic() {
		sql += " GROUP BY " + id
	}
	return sql
}
