package fit

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/hivebridge/hivebridge/internal/scalar"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/table"
)

const maxClock = 838*time.Hour + 59*time.Minute + 59*time.Second

var (
	errNotDate   = errors.New("it is not a date of the form 2006-01-02 15:04:05, with no zone")
	errNotClock  = errors.New("it is not a time from -838:59:59 to 838:59:59")
	errTimeOfDay = errors.New("its time of day would be lost")
)

// A timeColumn is a DATE, DATETIME, TIMESTAMP or TIME.
type timeColumn struct {
	dateOnly bool
	tick     time.Duration // the smallest step that it stores
}

func newTimeColumn(c *table.Column) timeColumn {
	return timeColumn{dateOnly: c.Base == "date", tick: time.Second / time.Duration(math.Pow10(c.Size))}
}

func (c timeColumn) fitDate(v transfer.Value) (transfer.Value, bool, error) {
	text := v.Text()
	exact, ok := scalar.ParseTime(text)
	if !ok {
		return v, false, errNotDate
	}

	layout := scalar.TimestampLayout
	if c.dateOnly {
		layout = scalar.DateLayout
		if !exact.Truncate(24 * time.Hour).Equal(exact) {
			return v, false, errTimeOfDay
		}
	}
	stored := exact.Round(c.tick)
	if stored.Year() > 9999 {
		return v, false, errRange
	}

	// Most text is already in this form, and then needs no new string.
	clean := stored.AppendFormat(make([]byte, 0, 32), layout)
	if string(clean) != text {
		text = string(clean)
	}
	return transfer.String(text), !stored.Equal(exact), nil
}

func (c timeColumn) fitClock(v transfer.Value) (transfer.Value, bool, error) {
	exact, ok := scalar.ParseClock(v.Text())
	stored := exact.Round(c.tick).Abs()
	if !ok || stored > maxClock {
		return v, false, errNotClock
	}

	sign := ""
	if exact < 0 {
		sign = "-"
	}
	hours := int(stored / time.Hour)
	rest := time.Time{}.Add(stored % time.Hour).Format("04:05.999999")
	return transfer.String(fmt.Sprintf("%s%02d:%s", sign, hours, rest)), stored != exact.Abs(), nil
}
