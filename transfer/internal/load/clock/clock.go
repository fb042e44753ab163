// Package clock finds the dates and timestamps that Hive would change.
//
// Some times never were: those that the server's clock skips when daylight saving starts, and the ten days
// that the calendar skipped in October 1582. Whether Hive keeps or moves them depends on its version, its settings
// and the file format. So the first such value is tried out on the server.
package clock

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/hivesession"
	"github.com/hivebridge/hivebridge/internal/nested"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/internal/load/plan"
)

// A Trial takes values of a type the way that the load's rows will go, and returns those that read back the same.
type Trial func(ctx context.Context, columnType hivesql.Type, values []string) (kept map[string]bool, err error)

// A Check looks at the times in the rows of one load.
type Check struct {
	trial  Trial
	format ddlgen.Storage
	zone   *time.Location // the server's
	fields []timeField

	// These hold what trials have shown, and are nil before them.
	keepsSkippedHours *bool
	keptIn1582        map[hivesql.Type]map[string]bool
}

// A timeField is a date or a timestamp, or has one inside.
type timeField struct {
	index     int
	name      string
	valueType *nested.Type
}

// New returns a check for the rows of a plan.
func New(ctx context.Context, s *hivesession.Session, p *plan.Plan, trial Trial) (*Check, error) {
	c, err := InZone(p, time.UTC, trial)
	if err != nil || !c.Has("timestamp") {
		return c, err
	}

	if err := c.checkFormats(ctx, p.Definition); err != nil {
		return nil, err
	}
	c.zone, err = readZone(ctx, s)
	return c, err
}

// InZone is New for a caller with no session, who has the [Check.Zone] of one that New made.
func InZone(p *plan.Plan, zone *time.Location, trial Trial) (*Check, error) {
	c := &Check{trial: trial, format: p.Definition.StoredAs, zone: zone}
	c.keptIn1582 = map[hivesql.Type]map[string]bool{}

	for i, column := range p.Columns {
		valueType, err := nested.NewType(column.Type)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", column.Name, err)
		}
		if holds(valueType, "timestamp") || holds(valueType, "date") {
			c.fields = append(c.fields, timeField{index: i, name: column.Name, valueType: valueType})
		}
	}
	return c, nil
}

// Zone returns the server's zone, or UTC if that does not matter to the rows.
func (c *Check) Zone() *time.Location { return c.zone }

// Has reports whether the rows have values of this type, which is date or timestamp, at any depth.
func (c *Check) Has(timeType hivesql.Type) bool {
	return slices.ContainsFunc(c.fields, func(f timeField) bool { return holds(f.valueType, string(timeType)) })
}

func holds(t *nested.Type, base string) bool {
	if t == nil {
		return false
	}
	inField := func(f nested.Field) bool { return holds(f.Type, base) }
	return t.Base == base || holds(t.Key, base) || holds(t.Element, base) || slices.ContainsFunc(t.Fields, inField)
}

// A changedError says why Hive would change a value. Any other error is a failure to find out.
type changedError struct{ error }

// Row returns a *transfer.RowError for a row with a value that Hive would change.
func (c *Check) Row(ctx context.Context, row transfer.Row) error {
	for _, field := range c.fields {
		err := c.value(ctx, field.valueType, row[field.index])
		if err == nil {
			continue
		}
		if _, isChanged := errors.AsType[changedError](err); isChanged {
			return &transfer.RowError{Column: field.name, Err: err}
		}
		return err
	}
	return nil
}

// value passes what is no value of the type at all, which the encoder reports.
func (c *Check) value(ctx context.Context, t *nested.Type, v transfer.Value) error {
	if v.IsNull() {
		return nil
	}
	if t.IsScalar() {
		return c.scalar(ctx, t, v)
	}

	if whole, err := t.ParseJSON(v.Text()); err == nil {
		return t.Walk(whole, func(leaf *nested.Type, v transfer.Value) error { return c.scalar(ctx, leaf, v) })
	}
	return nil
}

func (c *Check) scalar(ctx context.Context, t *nested.Type, v transfer.Value) error {
	if t.Base != "timestamp" && t.Base != "date" {
		return nil
	}
	at, _ := v.Time() // every server keeps the zero time
	if t.Base == "timestamp" && !storesExactly(c.format, at) {
		return changedError{fmt.Errorf("%s cannot store %q exactly", c.format, v)}
	}

	reason, err := c.whyMoved(ctx, hivesql.Type(t.Base), at)
	if err != nil {
		return fmt.Errorf("trying whether Hive keeps %q: %w", v, err)
	}
	if reason != "" {
		return changedError{fmt.Errorf("this Hive would change %q, since %s: use a string column for it", v, reason)}
	}
	return nil
}

func storesExactly(format ddlgen.Storage, at time.Time) bool {
	switch format {
	case ddlgen.Avro: // it keeps milliseconds
		return at.Nanosecond()%int(time.Millisecond) == 0
	case ddlgen.ORC: // it moves a fraction of the last second of 1969 into 1970
		return at.Unix() != -1 || at.Nanosecond() == 0
	}
	return true
}

// timestampFormats is the property of a text table that gives patterns for reading a timestamp.
const timestampFormats = "timestamp.formats"

// checkFormats refuses a table whose patterns misread the form in which Hive itself writes.
func (c *Check) checkFormats(ctx context.Context, table *ddlgen.Table) error {
	formats := table.Properties[timestampFormats]
	if formats == "" || table.Text == nil {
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
	kept, err := c.trial(ctx, "timestamp", values)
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
