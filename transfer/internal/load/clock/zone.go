package clock

import (
	"context"
	"regexp"
	"time"
	_ "time/tzdata" // a container may have no zone files, and the check must not depend on that

	"github.com/hivebridge/hivebridge/internal/hivesession"
)

// fixedOffset matches Java's names for zones whose clocks never jump.
var fixedOffset = regexp.MustCompile(`^(?:GMT|UTC)(?:[+-][\d:]+)?$`)

// readZone returns the server's zone, or UTC if its clocks never jump or it is not known.
func readZone(ctx context.Context, s *hivesession.Session) (*time.Location, error) {
	name, err := s.Setting(ctx, "system:user.timezone")
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if fixedOffset.MatchString(name) {
		return time.UTC, nil
	}

	zone, zoneErr := time.LoadLocation(name)
	if err != nil || zoneErr != nil || name == "" {
		s.Logger.WarnContext(ctx, "the server's zone is not known, so Hive may move a time that its clock skips",
			"zone", name, "cause", err)
		return time.UTC, nil
	}
	return zone, nil
}

// isSkipped reports whether the clocks of a zone never show this wall-clock time.
func isSkipped(wall time.Time, zone *time.Location) bool {
	if zone == time.UTC {
		return false
	}
	year, month, day := wall.Date()
	hour, minute, second := wall.Clock()
	local := time.Date(year, month, day, hour, minute, second, 0, zone)

	_, offset := local.Zone()
	return local.Unix()+int64(offset) != wall.Unix()
}

// gapStarts returns the first skipped second of each jump of a zone's clocks, from 1970 to 2037.
func gapStarts(zone *time.Location) []string {
	var starts []string
	for at := time.Unix(0, 0).In(zone); at.Year() < 2037; {
		_, offset := at.Zone()
		_, jump := at.ZoneBounds()
		if jump.IsZero() {
			break
		}
		wall := jump.UTC().Add(time.Duration(offset) * time.Second)
		if isSkipped(wall, zone) {
			starts = append(starts, wall.Format(time.DateTime))
		}
		at = jump
	}
	return starts
}
