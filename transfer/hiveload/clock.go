package hiveload

import (
	"context"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // a container may have no zone files, and the check must not depend on that

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/grace"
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
	return c, c.readZone(ctx)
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

func (c *clockCheck) keepsSkippedHour(ctx context.Context, at time.Time) (bool, error) {
	if c.keepsSkippedHours == nil {
		value := at.Format(time.DateTime)
		kept, err := c.try(ctx, "timestamp", []string{value})
		if err != nil {
			return false, err
		}
		c.keepsSkippedHours = new(kept[value])
	}
	return *c.keepsSkippedHours, nil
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

// try writes values to a temporary table of the target's format, and returns those that read back the same.
func (c *clockCheck) try(ctx context.Context, columnType hivesql.Type, values []string) (map[string]bool, error) {
	table := ddlgen.Table{
		Name:     temporaryName("trial"),
		Kind:     ddlgen.Temporary,
		Columns:  []hivesql.Column{{Name: "given", Type: "string"}, {Name: "kept", Type: columnType}},
		StoredAs: c.plan.definition.StoredAs,
	}
	defer func() {
		cleanup, cancel := grace.Cleanup(ctx)
		defer cancel()
		dropTemporary(cleanup, c.hive, table.Name, c.logger)
	}()
	if err := table.Create(ctx, c.hive); err != nil {
		return nil, err
	}

	list := hivesql.Quote(strings.Join(values, ","))
	insert := fmt.Sprintf("INSERT INTO TABLE %s SELECT given, CAST(given AS %s) "+
		"FROM (SELECT explode(split(%s, ',')) AS given) list", table.Name, columnType, list)
	if _, err := c.hive.QueryAll(ctx, insert); err != nil {
		return nil, err
	}
	rows, err := c.hive.QueryAll(ctx, "SELECT given, CAST(kept AS string) FROM "+table.Name)
	if err != nil {
		return nil, err
	}

	kept := map[string]bool{}
	for _, row := range rows {
		kept[row[0].Text()] = row[0].Text() == row[1].Text()
	}
	return kept, nil
}
