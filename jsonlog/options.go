package jsonlog

import (
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// SourceOptions tunes a [Source]. Nil gives NULL for what is missing. The reject limit is that of transfer.Copy.
type SourceOptions struct {
	// Missing is the text for a string column whose key is missing or null.
	Missing *string
	// MaxLine is the most bytes in a line. The default is 16 MiB.
	MaxLine int
}

// Options tunes [Convert] and [PublishDay]. Nil gives NULL for what is missing, Hive's default format, and no rejects.
type Options struct {
	// Missing and MaxLine are as in [SourceOptions].
	Missing *string
	MaxLine int
	// Format is that of the text.
	Format hivetext.Format
	// Workers is how many goroutines convert. The default is one for each core, and 32 is the most.
	Workers int

	// MaxRejects, OnReject and OnProgress are as in transfer.Options.
	MaxRejects int64
	OnReject   func(*transfer.RowError) error
	OnProgress func(transfer.Stats)

	// AllowEmpty lets PublishDay publish a day with no rows.
	AllowEmpty bool
	// AllowAllRejected, with AllowEmpty, lets it do so even though lines were rejected.
	AllowAllRejected bool
	// ReplaceForeign lets PublishDay replace a folder that holds files it did not write.
	ReplaceForeign bool
}
