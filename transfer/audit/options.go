package audit

import "github.com/hivebridge/hivebridge/transfer"

const (
	defaultShow = 10
	// sortMemory is what each side may hold before it goes to disk.
	sortMemory = 8 << 20
)

// Options tunes [Compare]. Nil compares every column, and fails at the first bad row.
// A column may be named as either side has it, in any letter case. A name that neither has is an error.
type Options struct {
	// Columns, if set, are the only ones that are compared, beside the key.
	Columns []string
	// Ignore lists columns that are not compared. Otherwise a column that only one side has is a difference.
	Ignore []string
	// Rename pairs columns whose names differ. It maps the left name to the right one.
	Rename map[string]string
	// JSON lists text columns to compare by their content. There is no need to list Hive's nested columns,
	// or the JSON columns of a source that comes straight from package mysqlsource.
	JSON []string
	// Rejected has the rows that the job rejected, from rejectfile.Read or from its OnReject. For each, one row of
	// the left side with the same content may be absent from the copy, and is then counted in [Report.Excused].
	// If the copy has a row for it, as when a later run has loaded it, the two are compared like any others.
	Rejected []*transfer.RowError

	// Show is how many differences of each kind the report keeps. The default is 10, and a negative number is none.
	Show int
	// OnDifference gets every difference, in the order of the keys, once both sides have been read.
	// It runs on the goroutine that called Compare, and may keep its argument. An error ends the audit.
	OnDifference func(Difference) error

	// SpoolDir is the folder for temporary files, which take about the size of both sides. The default is the system's.
	SpoolDir string
	// Reading applies to each side as it does to a transfer.Copy, so each has its own MaxRejects and RowsPerSecond.
	// A rejected row's Branch is "left" or "right". OnProgress gets the counts of both sides together,
	// and runs on several goroutines, but on one at a time.
	Reading transfer.Options

	memory int // replaces sortMemory in tests
}

// PhaseComparing follows transfer.PhaseReading. Its progress counts the rows of both sides.
const PhaseComparing transfer.Phase = "comparing"
