package hiveload

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
)

// checkRights rehearses a load on a server with authorisation, so that a missing grant stops a job
// before it reads any row. It stages an empty file, and has Hive compile the overwrite without running it.
func checkRights(ctx context.Context, hive ddlgen.Hive, p *plan, opts Options, logger *slog.Logger) error {
	enabled, err := readSetting(ctx, hive, authorisation)
	if err != nil || !strings.EqualFold(enabled, "true") {
		return err
	}

	spool, err := newSpool(opts)
	if err != nil {
		return err
	}
	defer spool.Close()
	files := Files{Dir: spool.dir, Names: []string{"empty"}, Format: spoolFormat}
	if err := os.WriteFile(filepath.Join(files.Dir, files.Names[0]), nil, 0o644); err != nil {
		return err
	}

	s := newStaging(hive, p, opts, logger)
	defer s.cleanUpAfter(ctx)
	noCount := func(context.Context) error { return nil } // a count would be a job on the cluster
	if err := s.place(ctx, files, noCount); err != nil {
		return withRemedy(err, opts)
	}

	if err := s.exec(ctx, "EXPLAIN "+p.overwriteSQL(s.table)); err != nil {
		return fmt.Errorf("trying out the overwrite: %w", err)
	}
	return nil
}

// withRemedy adds what to do about a refusal to stage files. Hive's own message names the grant.
func withRemedy(err error, opts Options) error {
	message := err.Error()
	if !strings.Contains(message, "HiveAccessControlException") {
		return err
	}

	aboutFiles := strings.Contains(message, "_URI") || strings.Contains(message, "://")
	switch {
	case aboutFiles && opts.HDFS == nil:
		return fmt.Errorf("%w: Hive loads a local file only for the user who owns it, so set the HDFS option", err)
	case aboutFiles:
		return fmt.Errorf("%w: write to HDFS as the same user as to Hive, or set the StagingDir option "+
			"to a folder that this user is granted", err)
	}
	return fmt.Errorf("%w: a load needs a temporary table in the session's database, so ask for that grant, "+
		"or connect to a database where you have it and name the target as database.table", err)
}
