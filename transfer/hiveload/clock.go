package hiveload

import (
	"context"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"time"
	_ "time/tzdata" // a container may have no zone files, and the check must not depend on that

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer"
)

// Some times never were: those that the server's clock skips when daylight saving starts, and the ten days
// that the calendar skipped in October 1582. Whether Hive keeps or moves them depends on its version, its settings
// and the file format. So the first such value is tried out on the server.

// A clockCheck finds the dates and timestamps that Hive would move.
type clockCheck struct {
	hive   ddlgen.Hive
	plan   *plan
	logger *slog.Logger
	zone   *time.Location // the server's

	// These hold what trials have shown, and are nil before them.
	keepsSkippedHours *bool
	keptIn1582        map[hivesql.Type]map[string]bool
}

// The days that a change of calendar can touch, in any zone.
var (
	reformStart = time.Date(1582, time.October, 3, 0, 0, 0, 0, time.UTC)
	reformEnd   = time.Date(1582, time.October, 17, 0, 0, 0, 0, time.UTC)
)

func newClockCheck(ctx context.Context, hive ddlgen.Hive, p *plan, logger *slog.Logger) (*clockCheck, error) {
	c := &clockCheck{hive: hive, plan: p, logger: logger, zone: time.UTC}
	c.keptIn1582 = map[hivesql.Type]map[string]bool{}

	isTimestamp := func(column hivesql.Column) bool { return column.Type == "timestamp" }
	if !slices.ContainsFunc(p.columns, isTimestamp) {
		return c, nil
	}
	if err := c.checkFormats(ctx); err != nil {
		return nil, err
	}
	return c, c.readZone(ctx)
}

// timestampFormats is the property of a text table that gives patterns for reading a timestamp.
const timestampFormats = "timestamp.formats"

// checkFormats refuses a table whose patterns misread the form in which Hive itself writes.
func (c *clockCheck) checkFormats(ctx context.Context) error {
	formats := c.plan.definition.Properties[timestampFormats]
	if formats == "" || c.plan.definition.Text == nil {
		return nil
	}

	values := []string{
		"2024-01-02 03:04:05",
		"2024-01-02 12:04:05",
		"2024-12-30 15:04:05",
		"2024-01-02 03:04:05.6",
		"2024-01-02 03:04:05.678",
		"2024-01-02 03:04:05.678912345",
	}
	kept, err := c.try(ctx, "timestamp", values)
	if err != nil {
		return fmt.Errorf("trying its %s: %w", timestampFormats, err)
	}
	for _, value := range values {
		if !kept[value] {
			return fmt.Errorf("its %s, %s, would misread %s", timestampFormats, formats, value)
		}
	}
	return nil
}

// fixedOffset matches Java's names for zones whose clocks never jump.
var fixedOffset = regexp.MustCompile(`^(?:GMT|UTC)(?:[+-][\d:]+)?$`)

func (c *clockCheck) readZone(ctx context.Context) error {
	name, err := readSetting(ctx, c.hive, "system:user.timezone")
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if fixedOffset.MatchString(name) {
		return nil
	}

	zone, zoneErr := time.LoadLocation(name)
	if err != nil || zoneErr != nil || name == "" {
		c.logger.WarnContext(ctx, "the server's zone is not known, so Hive may move a time that its clock skips",
			"zone", name, "cause", err)
		return nil
	}
	c.zone = zone
	return nil
}

// check returns a *transfer.RowError for a row with a value that Hive would move.
func (c *clockCheck) check(ctx context.Context, row transfer.Row) error {
	for i, column := range c.plan.columns {
		isTime := column.Type == "timestamp" || column.Type == "date"
		if !isTime || row[i].IsNull() {
			continue
		}
		at, err := row[i].Time()
		if err != nil {
			continue // the encoder reports what is no time at all
		}

		reason, err := c.whyMoved(ctx, column.Type, at)
		if err != nil {
			return fmt.Errorf("trying whether Hive keeps %q: %w", row[i], err)
		}
		if reason != "" {
			err := fmt.Errorf("this Hive would change %q, since %s: use a string column for it", row[i], reason)
			return &transfer.RowError{Column: column.Name, Err: err}
		}
	}
	return nil
}

// whyMoved returns "" for a value that Hive keeps.
func (c *clockCheck) whyMoved(ctx context.Context, columnType hivesql.Type, at time.Time) (string, error) {
	if !at.Before(reformStart) && at.Before(reformEnd) {
		kept, err := c.keepsIn1582(ctx, columnType, at)
		if err != nil || kept {
			return "", err
		}
		return "its calendar skips ten days in October 1582", nil
	}

	if columnType == "timestamp" && isSkipped(at, c.zone) {
		kept, err := c.keepsSkippedHour(ctx, at)
		if err != nil || kept {
			return "", err
		}
		return fmt.Sprintf("the clocks of its zone, %s, skip that time", c.zone), nil
	}
	return "", nil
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

// keepsSkippedHour tries all of the zone's gaps, since the server's rules for the zone may lack one of ours.
func (c *clockCheck) keepsSkippedHour(ctx context.Context, at time.Time) (bool, error) {
	if c.keepsSkippedHours == nil {
		values := append(gapStarts(c.zone), at.Format(time.DateTime))
		kept, err := c.try(ctx, "timestamp", values)
		if err != nil {
			return false, err
		}
		anyMoved := slices.ContainsFunc(values, func(value string) bool { return !kept[value] })
		c.keepsSkippedHours = new(!anyMoved)
	}
	return *c.keepsSkippedHours, nil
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

// keepsIn1582 tries every day of the reform at once, and both ends of every hour.
func (c *clockCheck) keepsIn1582(ctx context.Context, columnType hivesql.Type, at time.Time) (bool, error) {
	if c.keptIn1582[columnType] == nil {
		var values []string
		for hour := reformStart; hour.Before(reformEnd); hour = hour.Add(time.Hour) {
			values = append(values, standIns(columnType, hour)...)
		}
		kept, err := c.try(ctx, columnType, slices.Compact(values))
		if err != nil {
			return false, err
		}
		c.keptIn1582[columnType] = kept
	}

	for _, value := range standIns(columnType, at) {
		if !c.keptIn1582[columnType][value] {
			return false, nil
		}
	}
	return true, nil
}

// standIns returns the values that are tried in place of at: its day, or the first and last second of its hour.
func standIns(columnType hivesql.Type, at time.Time) []string {
	if columnType == "date" {
		return []string{at.Format(time.DateOnly)}
	}
	hour := at.Format("2006-01-02 15")
	return []string{hour + ":00:00", hour + ":59:59"}
}
