package audit

import (
	"fmt"
	"strings"
)

// Report is the result of an audit. The same rows give the same report, in whatever order they come.
type Report struct {
	Left  Side `json:"left"`
	Right Side `json:"right"`

	// These count keys, and are complete. Each key is in exactly one of them.
	Same    int64 `json:"same"`
	Missing int64 `json:"missing"`
	Extra   int64 `json:"extra"`
	Doubled int64 `json:"doubled"`
	Changed int64 `json:"changed"`

	// Excused counts the left side's rows that were not compared because the job rejected them: see [Options.Rejected].
	Excused int64 `json:"excused"`

	// ChangedColumns says where the changes lie.
	ChangedColumns []ChangedColumn `json:"changed_columns,omitempty"`
	// Differences has the first few of each kind, in the order of the keys: as many as [Options.Show] says,
	// or fewer once those of a kind hold 1 MiB. [Options.OnDifference] gets them all.
	Differences []Difference `json:"differences,omitempty"`
}

// Side is what one source gave.
type Side struct {
	// Rows counts those that were compared. The skipped ones are those that the source left out, such as blank lines.
	Rows     int64 `json:"rows"`
	Skipped  int64 `json:"skipped"`
	Rejected int64 `json:"rejected"`
	// OnlyColumns are those that the other side lacks, and that no option leaves out.
	OnlyColumns []string `json:"only_columns,omitempty"`
}

// ChangedColumn counts the rows in which one column has changed.
type ChangedColumn struct {
	Column string `json:"column"`
	Rows   int64  `json:"rows"`
}

// Equal reports whether both sides have the same columns and the same rows, with none doubled or unreadable.
// Excused rows do not count against that.
func (r *Report) Equal() bool {
	return r.differentKeys() == 0 && r.loneColumns() == 0 && r.rejected() == 0
}

func (r *Report) differentKeys() int64 { return r.Missing + r.Extra + r.Doubled + r.Changed }

func (r *Report) loneColumns() int64 {
	return int64(len(r.Left.OnlyColumns) + len(r.Right.OnlyColumns))
}

func (r *Report) rejected() int64 { return r.Left.Rejected + r.Right.Rejected }

// Summary returns the verdict and the counts, on one line.
func (r *Report) Summary() string {
	text := r.verdict()
	if r.Excused > 0 {
		text += fmt.Sprintf("; not compared: %s that the job rejected", count(r.Excused, "row"))
	}
	if r.Left.Skipped+r.Right.Skipped > 0 {
		text += fmt.Sprintf("; %d skipped on the left and %d on the right", r.Left.Skipped, r.Right.Skipped)
	}
	return text
}

func (r *Report) verdict() string {
	if r.Equal() {
		return fmt.Sprintf("equal: %s on each side", count(r.Left.Rows, "row"))
	}

	verdict := "different"
	if r.rejected() > 0 {
		verdict = "incomplete"
	}
	text := fmt.Sprintf("%s: %s on the left and %d on the right; %d same, %d missing, %d extra, %d doubled, %d changed",
		verdict, count(r.Left.Rows, "row"), r.Right.Rows, r.Same, r.Missing, r.Extra, r.Doubled, r.Changed)
	if r.loneColumns() > 0 {
		text += fmt.Sprintf("; %s on one side only", count(r.loneColumns(), "column"))
	}
	return text
}

// Details returns a line for each of Differences, and for each column that has changed or is on one side only.
// It is empty if the sides are equal.
func (r *Report) Details() string {
	var text strings.Builder
	for _, d := range r.Differences {
		fmt.Fprintln(&text, d)
	}
	if shown := int64(len(r.Differences)); shown > 0 && shown < r.differentKeys() {
		fmt.Fprintf(&text, "and %d more\n", r.differentKeys()-shown)
	}

	for _, c := range r.ChangedColumns {
		fmt.Fprintf(&text, "column %s: changed in %s\n", showName(c.Column), count(c.Rows, "row"))
	}
	for i, s := range []Side{r.Left, r.Right} {
		for _, name := range s.OnlyColumns {
			fmt.Fprintf(&text, "column %s: only on the %s\n", showName(name), sideNames[i])
		}
	}
	return text.String()
}

// String returns the details, and then the summary.
func (r *Report) String() string { return r.Details() + r.Summary() }

// count returns "1 row" or "2 rows".
func count(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
