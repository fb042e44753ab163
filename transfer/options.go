package transfer

import (
	"errors"
	"log/slog"
)

// Options tunes [Copy] and [CopyAll]. Nil means no rejects and no rate limit.
// Calls of OnReject and OnProgress never overlap, neither with themselves nor with each other.
type Options struct {
	// MaxRejects is how many bad rows may be left out. One more fails the run.
	MaxRejects int64
	// OnReject gets each rejected row once. An error fails the run.
	OnReject func(*RowError) error
	// OnProgress is called after each batch, and as the sink writes and commits.
	// It runs on the goroutine that called Copy.
	OnProgress func(Stats)
	// RowsPerSecond limits the rate at which rows reach the target.
	RowsPerSecond float64
	// BatchRows is the most rows in a batch. The default is 1,000.
	BatchRows int
	// AllowAllRejected lets a sink that has AllowEmpty empty its target even though rows were rejected.
	AllowAllRejected bool
	// Logger hears of waits, retries and warnings from every part of the run that has no logger of its own.
	Logger *slog.Logger
}

func (o *Options) check() error {
	if o.MaxRejects < 0 || o.RowsPerSecond < 0 || o.BatchRows < 0 {
		return errors.New("transfer: MaxRejects, RowsPerSecond and BatchRows cannot be negative")
	}
	return nil
}
