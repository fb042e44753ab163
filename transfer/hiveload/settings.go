package hiveload

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
)

// The settings of a session that a load switches off while it runs.
const (
	// countFromStatistics lets Hive answer count(*) without reading the files.
	countFromStatistics = "hive.compute.query.using.stats"
	// vectorizedReading spoils escaped text in some versions of Hive.
	vectorizedReading = "hive.vectorized.execution.enabled"
	// closeOnDisconnect stops a statement when the connection is lost.
	closeOnDisconnect = "hive.server2.close.session.on.disconnect"
)

// readSubfolders is switched on. Without it, a count on MapReduce misses the files in a folder's subfolders.
const readSubfolders = "mapreduce.input.fileinputformat.input.dir.recursive"

// The settings that a load only reads.
const (
	authorisation = "hive.security.authorization.enabled"
	engine        = "hive.execution.engine"
)

// readSetting returns "" for a setting that the server does not have.
func readSetting(ctx context.Context, hive ddlgen.Hive, name string) (string, error) {
	shown, err := hive.QueryAll(ctx, "SET "+name)
	if err != nil || len(shown) != 1 {
		return "", err
	}
	_, value, _ := strings.Cut(shown[0][0].Text(), "=")
	return strings.TrimSpace(value), nil
}

// settings changes the caller's session, and remembers how to put it back.
type settings struct {
	hive ddlgen.Hive
	undo []string // SET statements
}

func (s *settings) switchOff(ctx context.Context, names ...string) error {
	for _, name := range names {
		if err := s.switchTo(ctx, name, false); err != nil {
			return err
		}
	}
	return nil
}

// switchTo takes a setting that the server does not have as off.
func (s *settings) switchTo(ctx context.Context, name string, on bool) error {
	value, err := readSetting(ctx, s.hive, name)
	if err != nil || strings.EqualFold(value, "true") == on {
		return err
	}

	// A SET that was cancelled may have taken effect. One that was refused has not.
	_, err = s.hive.QueryAll(ctx, fmt.Sprintf("SET %s=%t", name, on))
	if err == nil || ctx.Err() != nil {
		s.undo = append(s.undo, fmt.Sprintf("SET %s=%t", name, !on))
	}
	if err != nil {
		return fmt.Errorf("a load needs %s=%t: %w", name, on, err)
	}
	return nil
}

func (s *settings) restore(ctx context.Context) error {
	var failures []error
	for _, statement := range s.undo {
		_, err := s.hive.QueryAll(ctx, statement)
		failures = append(failures, err)
	}
	s.undo = nil
	return errors.Join(failures...)
}
