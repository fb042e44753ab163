package hiveload

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer"
)

const cleanupTimeout = 20 * time.Second

// A count may otherwise come from statistics, and the vectorised reader of some versions spoils escaped text.
var switchedOff = []string{"hive.compute.query.using.stats", "hive.vectorized.execution.enabled"}

const closeOnDisconnect = "hive.server2.close.session.on.disconnect"

// A staging is one load, with what must be undone when it ends.
type staging struct {
	*target
	name string
	dir  string // on HDFS
	undo []func(context.Context) error
}

func (t *target) overwrite(ctx context.Context, files Files, rows int64) error {
	if rows == 0 && !t.AllowEmpty {
		return fmt.Errorf("%w, so nothing was overwritten: the AllowEmpty option (--allow-empty) overwrites all the same", transfer.ErrEmpty)
	}
	s := &staging{target: t, name: "hivebridge_staging_" + strings.ToLower(rand.Text())}
	defer s.cleanUp(ctx)
	if err := s.switchOff(ctx, switchedOff...); err != nil {
		return err
	}
	if err := s.stage(ctx, files); err != nil {
		return err
	}
	counted, err := s.hive.QueryAll(ctx, "SELECT count(*) FROM "+s.name)
	if err != nil {
		return err
	}
	if len(counted) != 1 || counted[0][0] != transfer.Int(rows) {
		return fmt.Errorf("the files have %d rows, but Hive counts %v, so nothing was overwritten", rows, counted)
	}
	return s.insert(ctx)
}

// insert lets nothing stop its statement. Hive ends that by deleting the old files and moving the new ones in,
// and if it is cancelled or loses its session just then, it leaves the target half empty.
func (s *staging) insert(ctx context.Context) error {
	_ = s.switchOff(ctx, closeOnDisconnect) // a server's list of settable names may lack it
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	fields := make([]string, len(s.fieldFor))
	for i, field := range s.fieldFor {
		fields[i] = fmt.Sprint("f", field)
	}
	err := s.exec("INSERT OVERWRITE TABLE " + s.into + " SELECT " + strings.Join(fields, ", ") + " FROM " + s.name)(ctx)
	if err == nil || s.exec("SET "+closeOnDisconnect)(ctx) == nil { // a session that answers has ended the statement
		return err
	}
	s.undo = nil // without its input, the statement could overwrite the target with nothing
	err = fmt.Errorf("%w; Hive may still finish the overwrite, so let it end before a rerun", err)
	if s.dir != "" {
		return fmt.Errorf("%w, and then delete %s on HDFS", err, s.dir)
	}
	return err
}

func (s *staging) exec(sql string) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := s.hive.QueryAll(ctx, sql)
		return err
	}
}

// cleanUp reports nothing, since the outcome is settled. What it cannot remove goes when the session ends.
func (s *staging) cleanUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	for _, undo := range slices.Backward(s.undo) {
		_ = undo(ctx)
	}
}

func (s *staging) switchOff(ctx context.Context, settings ...string) error {
	for _, setting := range settings {
		shown, err := s.hive.QueryAll(ctx, "SET "+setting)
		if err != nil {
			return err
		}
		if len(shown) == 1 && strings.EqualFold(shown[0][0].Text(), setting+"=true") {
			s.undo = append(s.undo, s.exec("SET "+setting+"=true"))
			if err := s.exec("SET " + setting + "=false")(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *staging) stage(ctx context.Context, files Files) (err error) {
	table := ddlgen.Table{Name: s.name, Kind: ddlgen.Temporary, Text: &files.Format}
	for i, c := range s.columns {
		table.Columns = append(table.Columns, hivesql.Column{Name: fmt.Sprint("f", i), Type: c.Type})
	}
	local := files.Names
	if s.HDFS != nil {
		s.dir = path.Join(cmp.Or(s.StagingDir, "/tmp"), s.name)
		s.undo = append(s.undo, func(ctx context.Context) error { return s.HDFS.RemoveAll(ctx, s.dir) })
		if table.Location, err = s.HDFS.Upload(ctx, s.dir, os.DirFS(files.Dir), files.Names); err != nil {
			return err
		}
		local = nil
	}
	create, err := table.SQL()
	if err != nil {
		return err
	}
	s.undo = append(s.undo, s.exec("DROP TABLE IF EXISTS "+s.name))
	if err := s.exec(create)(ctx); err != nil {
		return err
	}
	for _, name := range local {
		if err := s.loadLocal(ctx, filepath.Join(files.Dir, name)); err != nil {
			return fmt.Errorf("%w (without HDFS, HiveServer2 must be able to read %s on its own disk)", err, files.Dir)
		}
	}
	return nil
}

func (s *staging) loadLocal(ctx context.Context, file string) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	if strings.ContainsAny(filepath.ToSlash(file), `*?[]{}\%:`) { // Hive would read a pattern or a URI, and it has no escape
		return fmt.Errorf(`Hive cannot load a path that holds any of * ? [ ] { } \ %% :`) //nolint:staticcheck // Hive is a name
	}
	return s.exec("LOAD DATA LOCAL INPATH " + hivesql.Quote(file) + " INTO TABLE " + s.name)(ctx)
}
