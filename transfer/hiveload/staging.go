package hiveload

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/grace"
	"github.com/hivebridge/hivebridge/transfer"
)

// A staging takes checked files through a temporary table into the target.
// Its steps are stage, overwrite and cleanUp.
type staging struct {
	hive     ddlgen.Hive
	plan     *plan
	opts     Options
	logger   *slog.Logger
	settings settings
	table    string // the name of the temporary table

	// These say what cleanUp has to do.
	hdfsDir      string
	created      bool // the temporary table may exist
	overwriteRan bool
	stillRunning bool // the connection was lost during the overwrite
}

func newStaging(hive ddlgen.Hive, p *plan, opts Options, ledger *transfer.Ledger) *staging {
	return &staging{
		hive:     hive,
		plan:     p,
		opts:     opts,
		logger:   cmp.Or(opts.Logger, ledger.Logger()),
		settings: settings{hive: hive},
		table:    "hivebridge_staging_" + strings.ToLower(rand.Text()),
	}
}

func (s *staging) exec(ctx context.Context, sql string) error {
	_, err := s.hive.QueryAll(ctx, sql)
	return err
}

// stage puts the files into the temporary table, and checks that Hive sees as many rows as we did.
func (s *staging) stage(ctx context.Context, files Files, rows int64) error {
	if err := s.settings.switchOff(ctx, countFromStatistics, vectorizedReading); err != nil {
		return err
	}
	if s.opts.HDFS != nil {
		return s.stageOnHDFS(ctx, files, rows)
	}

	if err := s.create(ctx, s.plan.stagingTable(s.table, files.Format)); err != nil {
		return err
	}
	for _, name := range files.Names {
		if err := s.loadLocal(ctx, filepath.Join(files.Dir, name)); err != nil {
			return fmt.Errorf("%w (without HDFS, HiveServer2 must be able to read %s on its own disk)", err, files.Dir)
		}
	}
	return s.checkCount(ctx, rows)
}

func (s *staging) create(ctx context.Context, table ddlgen.Table) error {
	sql, err := table.SQL()
	if err != nil {
		return err
	}
	s.created = true
	return s.exec(ctx, sql)
}

// pathSyntax is what makes Hive read a path as a pattern or a URI. It has no escape.
const pathSyntax = `*?[]{}\%:`

func (s *staging) loadLocal(ctx context.Context, file string) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	if strings.ContainsAny(filepath.ToSlash(file), pathSyntax) {
		return fmt.Errorf("a path that holds any of %s cannot be loaded", pathSyntax)
	}
	return s.exec(ctx, "LOAD DATA LOCAL INPATH "+hivesql.Quote(file)+" INTO TABLE "+s.table)
}

func (s *staging) checkCount(ctx context.Context, rows int64) error {
	counted, err := s.hive.QueryAll(ctx, "SELECT count(*) FROM "+s.table)
	if err != nil {
		return err
	}
	if len(counted) != 1 || counted[0][0] != transfer.Int(rows) {
		return fmt.Errorf("the files have %d rows, but Hive counts %v, so nothing was overwritten", rows, counted)
	}
	return nil
}

// A modeSetter is an HDFS that can keep a folder from other users.
type modeSetter interface {
	SetMode(ctx context.Context, dir string, mode fs.FileMode) error
}

// The modes of a folder that holds staged files in a subfolder, whose name cannot be guessed.
const (
	ownerOnly fs.FileMode = 0o700
	unlisted  fs.FileMode = 0o711 // others can read only what they know the name of
)

// stageOnHDFS keeps the files to their owner if Hive can read them so, and otherwise only hides them.
func (s *staging) stageOnHDFS(ctx context.Context, files Files, rows int64) error {
	s.hdfsDir = path.Join(cmp.Or(s.opts.StagingDir, "/tmp"), s.table)
	filesDir := s.hdfsDir
	modes, canHide := s.opts.HDFS.(modeSetter)
	if canHide {
		if err := modes.SetMode(ctx, s.hdfsDir, ownerOnly); err != nil {
			return err
		}
		filesDir = path.Join(s.hdfsDir, rand.Text())
	}

	uri, err := s.opts.HDFS.Upload(ctx, filesDir, os.DirFS(files.Dir), files.Names)
	if err != nil {
		return err
	}
	table := s.plan.stagingTable(s.table, files.Format)
	table.Location = uri
	table.IfNotExists = true
	createAndCount := func() error {
		if err := s.create(ctx, table); err != nil {
			return err
		}
		return s.checkCount(ctx, rows)
	}

	// Who reads for Hive depends on its engine and its settings, and a refusal has many wordings. So we try.
	err = createAndCount()
	if err == nil || !canHide || ctx.Err() != nil {
		return err
	}
	s.logger.InfoContext(ctx, "letting other users into the staging folder, in case Hive reads as one", "cause", err)
	if modeErr := modes.SetMode(ctx, s.hdfsDir, unlisted); modeErr != nil {
		return errors.Join(err, modeErr)
	}
	return createAndCount()
}

// overwrite lets nothing stop its statement. Hive ends that by deleting the old files and moving the new ones in,
// and if it is cancelled or loses its session just then, it leaves the target half empty.
func (s *staging) overwrite(ctx context.Context) error {
	now, err := readPlan(ctx, s.hive, s.plan.request)
	if err != nil {
		return err
	}
	if err := s.plan.checkSame(now); err != nil {
		return err
	}

	// Another sink on this session may have switched it on again since this one was staged.
	if err := s.settings.switchOff(ctx, vectorizedReading); err != nil {
		return err
	}
	if err := s.settings.switchOff(ctx, closeOnDisconnect); err != nil && ctx.Err() == nil {
		// A server can forbid the setting. The load is then only less safe.
		s.logger.WarnContext(ctx, "a lost connection could stop the overwrite halfway", "cause", err)
	}
	if err := ctx.Err(); err != nil {
		return err
	}

	ctx = context.WithoutCancel(ctx)
	s.overwriteRan = true
	err = s.exec(ctx, s.plan.overwriteSQL(s.table))
	if err == nil || s.sessionAnswers(ctx) {
		return err
	}

	s.stillRunning = true
	err = fmt.Errorf("%w; Hive may still finish the overwrite, so let it end before a rerun", err)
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

// cleanUp only logs its failures, since the outcome is settled. The temporary table goes when the session ends.
func (s *staging) cleanUp(ctx context.Context) {
	if s.stillRunning {
		return // without its input, the statement could overwrite the target with nothing
	}
	if s.overwriteRan {
		// The caller's deadline may have passed while the statement ran, and is no reason to leave a mess.
		var cancel context.CancelFunc
		ctx, cancel = grace.Detach(ctx)
		defer cancel()
	}

	// HDFS goes first, since after a cancellation Hive can be slow to answer.
	if s.hdfsDir != "" {
		if err := s.opts.HDFS.RemoveAll(ctx, s.hdfsDir); err != nil {
			s.logger.WarnContext(ctx, "staged files are left on HDFS", "folder", s.hdfsDir, "cause", err)
		}
	}
	if err := s.settings.restore(ctx); err != nil {
		s.logger.WarnContext(ctx, "the session's settings were not put back", "cause", err)
	}
	if s.created {
		if err := s.exec(ctx, "DROP TABLE IF EXISTS "+s.table); err != nil {
			s.logger.WarnContext(ctx, "a temporary table stays until the session ends", "table", s.table, "cause", err)
		}
	}
}
