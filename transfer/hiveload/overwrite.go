package hiveload

import (
	"context"
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/internal/grace"
)

// overwrite replaces the target with the staged rows, and has Hive count them there.
//
// It lets nothing stop its statements. Hive ends an overwrite by deleting the old files and moving the new ones in,
// and if it is cancelled or loses its session just then, it leaves the target half empty.
func (s *staging) overwrite(ctx context.Context, rows int64) error {
	now, err := readPlan(ctx, s.hive, s.plan.request)
	if err != nil {
		return err
	}
	if err := s.plan.checkSame(now); err != nil {
		return err
	}
	if err := s.prepareSession(ctx); err != nil {
		return err
	}

	ctx = context.WithoutCancel(ctx)
	insert := s.plan.overwriteSQL(s.table)
	err = s.change(ctx, insert)
	if err != nil && now.isNewPartition && strings.Contains(err.Error(), oldFileInTheWay) {
		err = s.overwriteOldFiles(ctx, insert)
	}
	if err != nil {
		return err
	}
	s.overwritten = true

	err = s.checkTarget(ctx, rows)
	switch {
	case err == nil, !s.sessionAnswers(ctx):
		return err
	case rows == 0 && now.isTransactional():
		// Hive 3 leaves a transactional table as it was if there is no row to write.
		err = s.change(ctx, now.emptySQL())
	case now.isNewPartition:
		// Hive 3 keeps the files that lie in a new partition's folder, as after a DROP PARTITION
		// on an external table. Now that the partition exists, an overwrite deletes them.
		err = s.change(ctx, insert)
	default:
		return err
	}
	if err != nil {
		return fmt.Errorf("it still holds old rows: %w", err)
	}
	return s.checkTarget(ctx, rows)
}

// oldFileInTheWay is how Hive 2 fails if a new partition's folder has a file of the name that it wants.
const oldFileInTheWay = "rename for src path"

// overwriteOldFiles first makes those files a partition, since only then does an overwrite delete them.
func (s *staging) overwriteOldFiles(ctx context.Context, insert string) error {
	if err := s.change(ctx, "ALTER TABLE "+s.plan.quotedTable+" ADD IF NOT EXISTS "+s.plan.spec); err != nil {
		return err
	}
	if err := s.change(ctx, insert); err != nil {
		return fmt.Errorf("the partition now exists, with the old files of its folder: %w", err)
	}
	return nil
}

func (s *staging) prepareSession(ctx context.Context) error {
	// Another sink on this session may have switched these on again since this one was staged.
	if err := s.settings.switchOff(ctx, countFromStatistics, vectorizedReading); err != nil {
		return err
	}

	// A server can forbid the settings below. The load is then only less safe.
	name, err := readSetting(ctx, s.hive, engine)
	if err == nil && name == "mr" {
		err = s.settings.switchTo(ctx, readSubfolders, true)
	}
	if err != nil && ctx.Err() == nil {
		s.logger.WarnContext(ctx, "the count of the target will miss any files in subfolders", "cause", err)
	}

	err = s.settings.switchOff(ctx, closeOnDisconnect)
	s.unguarded = err != nil && !s.plan.isTransactional()
	if s.unguarded && ctx.Err() == nil {
		s.logger.WarnContext(ctx, "a lost connection could stop the overwrite halfway", "cause", err)
	}
	return ctx.Err()
}

// change runs a statement that changes the target.
func (s *staging) change(ctx context.Context, sql string) error {
	s.overwriteRan = true
	err := s.exec(ctx, sql)
	if err == nil || s.sessionAnswers(ctx) {
		return err
	}

	s.stillRunning = true
	if s.unguarded {
		err = fmt.Errorf("%w; Hive may have stopped the overwrite halfway, so run the load again", err)
	} else {
		err = fmt.Errorf("%w; Hive may still finish the overwrite, so let it end before a rerun", err)
	}
	if s.hdfsDir != "" {
		return fmt.Errorf("%w, and then delete %s on HDFS", err, s.hdfsDir)
	}
	return err
}

// sessionAnswers tells a statement that has failed from one that we have lost sight of.
func (s *staging) sessionAnswers(ctx context.Context) bool {
	ctx, cancel := grace.Detach(ctx)
	defer cancel()
	return s.exec(ctx, "SET "+closeOnDisconnect) == nil
}

// checkTarget makes sure that the target holds as many rows as were staged.
func (s *staging) checkTarget(ctx context.Context, rows int64) error {
	counted, err := s.count(ctx, s.plan.quotedTable+s.plan.where)
	if err != nil {
		return fmt.Errorf("it was overwritten, but Hive could not count its rows: %w", err)
	}
	if counted != rows {
		return fmt.Errorf("it was overwritten with %d rows, but Hive counts %d there: "+
			"look for another writer, or for files that Hive did not replace", rows, counted)
	}
	return nil
}
