package hivesession

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The settings that a load switches off while it runs.
const (
	// countFromStatistics lets Hive answer count(*) without reading the files.
	countFromStatistics = "hive.compute.query.using.stats"
	// vectorizedReading spoils escaped text, and the NULLs of Parquet's nested values, in some versions of Hive.
	vectorizedReading = "hive.vectorized.execution.enabled"
	// closeOnDisconnect stops a statement when the connection is lost.
	closeOnDisconnect = "hive.server2.close.session.on.disconnect"
)

// readSubfolders is switched on. Without it, a count on MapReduce misses the files in a folder's subfolders.
const readSubfolders = "mapreduce.input.fileinputformat.input.dir.recursive"

// Setting returns "" for a setting that the server does not have.
func (s *Session) Setting(ctx context.Context, name string) (string, error) {
	shown, err := s.QueryAll(ctx, "SET "+name)
	if err != nil || len(shown) != 1 {
		return "", err
	}
	_, value, _ := strings.Cut(shown[0][0].Text(), "=")
	return strings.TrimSpace(value), nil
}

// HasAuthorisation reports whether the server checks grants.
func (s *Session) HasAuthorisation(ctx context.Context) (bool, error) {
	enabled, err := s.Setting(ctx, "hive.security.authorization.enabled")
	return strings.EqualFold(enabled, "true"), err
}

// ReadExactly has Hive read the files for a count, and read them right.
func (s *Session) ReadExactly(ctx context.Context) error {
	if err := s.Set(ctx, countFromStatistics, "false"); err != nil {
		return err
	}
	return s.Set(ctx, vectorizedReading, "false")
}

// ReadSubfolders has a job see the files in subfolders. Tez does so by itself.
func (s *Session) ReadSubfolders(ctx context.Context) error {
	engine, err := s.Setting(ctx, "hive.execution.engine")
	if err != nil || engine != "mr" {
		return err
	}
	old, err := s.Setting(ctx, readSubfolders)
	if err != nil || strings.EqualFold(old, "true") {
		return err
	}
	return s.change(ctx, readSubfolders, "false", "true")
}

// OutliveConnection lets a statement run to its end if the connection is lost.
func (s *Session) OutliveConnection(ctx context.Context) error {
	return s.Set(ctx, closeOnDisconnect, "false")
}

// Set changes a setting, unless this version of Hive does not have it.
func (s *Session) Set(ctx context.Context, name, value string) error {
	old, err := s.Setting(ctx, name)
	if err != nil || old == "" || strings.EqualFold(old, value) {
		return err
	}
	return s.change(ctx, name, old, value)
}

// Raise changes a limit, if it is lower than needed.
func (s *Session) Raise(ctx context.Context, name string, needed int) error {
	old, err := s.Setting(ctx, name)
	if err != nil || old == "" {
		return err
	}
	limit, _ := strconv.Atoi(old)
	if limit >= needed {
		return nil
	}
	return s.change(ctx, name, old, strconv.Itoa(needed))
}

func (s *Session) change(ctx context.Context, name, old, value string) error {
	// A SET that was cancelled may have taken effect. One that was refused has not.
	err := s.Exec(ctx, "SET "+name+"="+value)
	if err == nil || ctx.Err() != nil {
		s.undo = append(s.undo, "SET "+name+"="+old)
	}
	if err != nil {
		return fmt.Errorf("a load needs %s=%s: %w", name, value, err)
	}
	return nil
}

// Restore puts the settings back. It only logs a failure, since the outcome of the load is settled.
func (s *Session) Restore(ctx context.Context) {
	var failures []error
	for _, statement := range slices.Backward(s.undo) {
		failures = append(failures, s.Exec(ctx, statement))
	}
	s.undo = nil

	if err := errors.Join(failures...); err != nil {
		s.Logger.WarnContext(ctx, "the session's settings were not put back", "cause", err)
	}
}
