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

// authorisation is the setting that says whether Hive checks its users' rights.
const authorisation = "hive.security.authorization.enabled"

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
	hive  ddlgen.Hive
	wasOn []string
}

func (s *settings) switchOff(ctx context.Context, names ...string) error {
	for _, name := range names {
		value, err := readSetting(ctx, s.hive, name)
		if err != nil {
			return err
		}
		if !strings.EqualFold(value, "true") {
			continue
		}

		// A SET that was cancelled may have taken effect. One that was refused has not.
		_, err = s.hive.QueryAll(ctx, "SET "+name+"=false")
		if err == nil || ctx.Err() != nil {
			s.wasOn = append(s.wasOn, name)
		}
		if err != nil {
			return fmt.Errorf("a load needs %s=false: %w", name, err)
		}
	}
	return nil
}

func (s *settings) restore(ctx context.Context) error {
	var failures []error
	for _, name := range s.wasOn {
		_, err := s.hive.QueryAll(ctx, "SET "+name+"=true")
		failures = append(failures, err)
	}
	s.wasOn = nil
	return errors.Join(failures...)
}
