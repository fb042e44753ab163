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

	// unguarded is set if a lost connection can stop the overwrite, and no transaction would undo it.
	unguarded bool
	// overwritten is set once the target has the new rows, even if their count then fails.
	overwritten bool

	// These say what cleanUp has to do.
	hdfsDir      string
	created      bool // the temporary table may exist
	overwriteRan bool
	stillRunning bool // the connection was lost during the overwrite
}

func newStaging(hive ddlgen.Hive, p *plan, opts Options, logger *slog.Logger) *staging {
	return &staging{
		hive:     hive,
		plan:     p,
		opts:     opts,
		logger:   logger,
		settings: settings{hive: hive},
		table:    temporaryName("staging"),
	}
}

func (s *staging) exec(ctx context.Context, sql string) error {
	_, err := s.hive.QueryAll(ctx, sql)
	return err
}

// stage puts the files into the temporary table, and checks that Hive sees as many rows as we did.
func (s *staging) stage(ctx context.Context, files Files, rows int64) error {
	return s.place(ctx, files, func(ctx context.Context) error { return s.checkCount(ctx, rows) })
}

// place puts the files into the temporary table. tryReading fails if Hive cannot read them there.
func (s *staging) place(ctx context.Context, files Files, tryReading func(context.Context) error) error {
	if err := s.settings.switchOff(ctx, countFromStatistics, vectorizedReading); err != nil {
		return err
	}
	if s.opts.HDFS != nil {
		return s.placeOnHDFS(ctx, files, tryReading)
	}

	if err := s.create(ctx, s.plan.stagingTable(s.table, files.Format)); err != nil {
		return err
	}
	for _, name := range files.Names {
		if err := s.loadLocal(ctx, filepath.Join(files.Dir, name)); err != nil {
			return fmt.Errorf("%w (without HDFS, HiveServer2 must be able to read %s on its own disk)", err, files.Dir)
		}
	}
	return tryReading(ctx)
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
	counted, err := s.count(ctx, s.table)
	if err != nil {
		return err
	}
	if counted != rows {
		return fmt.Errorf("the files have %d rows, but Hive counts %d, so nothing was overwritten", rows, counted)
	}
	return nil
}

// count takes what follows FROM.
func (s *staging) count(ctx context.Context, from string) (int64, error) {
	result, err := s.hive.QueryAll(ctx, "SELECT count(*) FROM "+from)
	if err != nil {
		return 0, err
	}
	if len(result) != 1 {
		return 0, fmt.Errorf("a count came as %d rows", len(result))
	}
	return result[0][0].Int64()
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

// placeOnHDFS keeps the files to their owner if Hive can read them so, and otherwise only hides them.
func (s *staging) placeOnHDFS(ctx context.Context, files Files, tryReading func(context.Context) error) error {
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
	createAndRead := func() error {
		if err := s.create(ctx, table); err != nil {
			return err
		}
		return tryReading(ctx)
	}

	// Who reads for Hive depends on its engine and its settings, and a refusal has many wordings. So we try.
	err = createAndRead()
	if err == nil || !canHide || ctx.Err() != nil {
		return err
	}
	s.logger.InfoContext(ctx, "letting other users into the staging folder, in case Hive reads as one", "cause", err)
	if modeErr := modes.SetMode(ctx, s.hdfsDir, unlisted); modeErr != nil {
		return errors.Join(err, modeErr)
	}
	return createAndRead()
}

// cleanUpAfter is cleanUp for work whose context may have ended. A Sink's life cycle does that for it.
func (s *staging) cleanUpAfter(ctx context.Context) {
	ctx, cancel := grace.Cleanup(ctx)
	defer cancel()
	s.cleanUp(ctx)
}

// cleanUp only logs its failures, since the outcome is settled.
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
		dropTemporary(ctx, s.hive, s.table, s.logger)
	}
}
