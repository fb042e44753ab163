package audit

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// originalWithRejects has a row 2 that cannot be read, and a row 4 with a key that a table would take only once.
func originalWithRejects() transfer.Source {
	rows := table("id,n", "1,10", "2,many", "3,30", "3,31")
	return transfer.Map(rows, nil, func(_ context.Context, _, src *transfer.Record) error {
		src.Int64("n")
		return src.Err()
	})
}

// rejects returns rows that a job rejected, each as its values with commas between them.
// The job found them at its lines 1, 2 and so on.
func rejects(lines ...string) (rows []*transfer.RowError) {
	for i, line := range lines {
		origin := transfer.Origin{Line: int64(i + 1)}
		rows = append(rows, &transfer.RowError{Origin: origin, Row: transfertest.Row(strings.Split(line, ",")...)})
	}
	return rows
}

func TestTheRowsThatTheJobRejectedAreLeftOut(t *testing.T) {
	opts := &Options{Rejected: rejects("2,many", "3,31")}
	report := compare(t, originalWithRejects(), table("id,n", "1,10", "3,30"), byID, opts)

	if !report.Equal() || report.Left.Rows != 2 || report.Excused != 2 {
		t.Errorf("got %+v", report)
	}
	if report.Left.Skipped != 0 || report.Right.Skipped != 0 {
		t.Errorf("an excused row counts as skipped: %+v", report)
	}
}

func TestProgressNeverShowsAnExcusedRowAsRejected(t *testing.T) {
	var mostRejected, mostRead int64
	opts := &Options{Rejected: rejects("2,many", "3,31")}
	opts.Reading.OnProgress = func(stats transfer.Stats) {
		mostRejected = max(mostRejected, stats.Rejected)
		mostRead = max(mostRead, stats.Read)
	}
	compare(t, originalWithRejects(), table("id,n", "1,10", "3,30"), byID, opts)

	if mostRejected != 0 || mostRead != 6 {
		t.Errorf("progress showed up to %d rows read and %d rejected, want 6 and 0", mostRead, mostRejected)
	}
}

func TestARejectedRowIsExcusedOnlyIfTheCopyLacksIt(t *testing.T) {
	type rows = []string
	for name, c := range map[string]struct {
		key                        []string
		original, rejected, copied rows
		excused                    int64
		want                       string
	}{
		"loaded later":     {byID, rows{"1,10"}, rows{"1,10"}, rows{"1,10"}, 0, ""},
		"rejected twice":   {byID, rows{"1,10"}, rows{"1,10", "1,10"}, nil, 1, ""},
		"an older version": {byID, rows{"1,10"}, rows{"1,10"}, rows{"1,9"}, 0, `changed id="1": n "10" != "9"`},
		"its twin is kept": {byID, rows{"1,10", "1,11"}, rows{"1,10"}, rows{"1,11"}, 1, ""},
		"its twin is lost": {byID, rows{"1,10", "1,11"}, rows{"1,10"}, nil, 1, `missing id="1"`},
		"the wrong twin":   {byID, rows{"1,1", "1,2"}, rows{"1,1"}, rows{"1,1"}, 1, `changed id="1": n "2" != "1"`},
		"no key":           {nil, rows{"1,1", "1,1", "1,1"}, rows{"1,1", "1,1"}, rows{"1,1", "1,1"}, 1, ""},
	} {
		t.Run(name, func(t *testing.T) {
			opts := &Options{Rejected: rejects(c.rejected...)}
			report := compare(t, table("id,n", c.original...), table("id,n", c.copied...), c.key, opts)

			firstDifference, _, _ := strings.Cut(report.Details(), "\n")
			wantText(t, firstDifference, c.want)
			if report.Excused != c.excused || report.Left.Rows+report.Excused != int64(len(c.original)) {
				t.Errorf("got %v", report)
			}
		})
	}
}

func TestTheCopyOfARejectedRowThatCannotBeReadIsExtra(t *testing.T) {
	copied := table("id,n", "1,10", "2,20", "3,30")
	report := compare(t, originalWithRejects(), copied, byID, &Options{Rejected: rejects("2,many", "3,31")})

	if report.Extra != 1 || report.Same != 2 {
		t.Errorf("got %v", report)
	}
}

func TestABadRowThatTheJobDidNotRejectStillCounts(t *testing.T) {
	opts := &Options{Rejected: rejects("3,31")}
	_, err := Compare(t.Context(), originalWithRejects(), table("id,n", "1,10", "3,30"), byID, opts)
	if bad, ok := errors.AsType[*transfer.RowError](err); !ok || bad.Origin.Line != 2 {
		t.Errorf("with no limit: %v", err)
	}
	live.WantError(t, err, "the left side: a bad row is not among those that the job rejected: row 2")

	var reported int
	opts.Reading.MaxRejects = 1
	opts.Reading.OnReject = func(*transfer.RowError) error {
		reported++
		return nil
	}
	report, err := Compare(t.Context(), originalWithRejects(), table("id,n", "1,10", "3,30"), byID, opts)
	if !errors.Is(err, ErrRowsLeftOut) || report.Left.Rejected != 1 || reported != 1 {
		t.Errorf("within the limit: %d reported, %v", reported, err)
	}

	twoBad := transfer.Concat(originalWithRejects(), originalWithRejects())
	if _, err = Compare(t.Context(), twoBad, table("id,n"), byID, opts); !errors.Is(err, transfer.ErrTooManyRejects) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestARowInThePlaceOfARejectedOneIsCompared(t *testing.T) {
	original := table("id,n", "9,90", "1,10")
	report := compare(t, original, table("id,n", "1,10"), byID, &Options{Rejected: rejects("2,many")})

	if report.Missing != 1 || report.Excused != 0 {
		t.Errorf("got %v", report)
	}
}

func TestARejectedRowExcusesOneOfItsCopies(t *testing.T) {
	original := table("id,n", "1,10", "1,10")
	report := compare(t, original, table("id,n", "1,10"), byID, &Options{Rejected: rejects("1,10")})

	if !report.Equal() || report.Excused != 1 {
		t.Errorf("got %v", report)
	}
}

func TestTheOtherRowsOfARejectedRowsLineAreCompared(t *testing.T) {
	split := func(_ context.Context, src *transfer.Record, emit func() *transfer.Record) error {
		for id := range strings.FieldsSeq(src.Text("id")) {
			emit().Set("id", transfer.String(id))
		}
		return nil
	}
	original := transfer.FlatMap(table("id", "1 2 3"), nil, split)
	report := compare(t, original, table("id", "1", "3"), byID, &Options{Rejected: rejects("2")})

	if !report.Equal() || report.Same != 2 {
		t.Errorf("got %v", report)
	}
}

func TestAnIgnoredColumnDoesNotIdentifyARejectedRow(t *testing.T) {
	original := table("id,loaded", "1,today", "2,today")
	opts := &Options{Ignore: []string{"loaded"}, Rejected: rejects("2,yesterday")}
	report := compare(t, original, table("id,loaded", "1,yesterday"), byID, opts)

	if !report.Equal() || report.Excused != 1 {
		t.Errorf("got %v", report)
	}
}

func TestABadRowIsKnownByWhatCouldBeReadOfIt(t *testing.T) {
	here := transfer.Origin{File: "a.log", Line: 1}
	there := transfer.Origin{File: "b.log", Line: 7}
	wide := transfertest.Row("a", "b", "c")
	otherWide := transfertest.Row("a", "b", "d")

	type row = transfer.RowError
	for name, c := range map[string]struct {
		rejected, found row
		isExcused       bool
	}{
		"a line that has moved":        {row{Origin: there, Raw: "{"}, row{Origin: here, Raw: "{"}, true},
		"another line in its place":    {row{Origin: here, Raw: "{"}, row{Origin: here, Raw: "["}, false},
		"a Map's input that has moved": {row{Origin: there, Row: wide}, row{Origin: here, Row: wide}, true},
		"another input in its place":   {row{Origin: here, Row: wide}, row{Origin: here, Row: otherWide}, false},
		"nothing, in the same place":   {row{Origin: here}, row{Origin: here}, true},
		"nothing, in another place":    {row{Origin: there}, row{Origin: here}, false},
	} {
		t.Run(name, func(t *testing.T) {
			c.found.Err = errors.New("bad")
			original := oneBadRow{Source: table("id,n"), bad: &c.found}
			opts := &Options{Rejected: []*transfer.RowError{&c.rejected}}

			_, err := Compare(t.Context(), original, table("id,n"), byID, opts)
			if (err == nil) != c.isExcused {
				t.Errorf("got %v", err)
			}
		})
	}
}

// oneBadRow rejects a row, and then reads its Source, which must be empty.
type oneBadRow struct {
	transfer.Source
	bad *transfer.RowError
}

func (s oneBadRow) Read(ctx context.Context, b *transfer.Batch) error {
	if err := b.Reject(s.bad); err != nil {
		return err
	}
	return s.Source.Read(ctx, b)
}

// BenchmarkRejected shows what it costs to look for a rejected row, by where that row lies.
func BenchmarkRejected(b *testing.B) {
	const rows = 200_000
	row := func(n int) (int, string) { return n, "a name" }

	for _, c := range []struct {
		name     string
		rejected []*transfer.RowError
	}{
		{"none", nil},
		{"first", rejects("0,a name")},
		{"last", rejects(fmt.Sprintf("%d,a name", rows-1))},
	} {
		b.Run(c.name, func(b *testing.B) {
			opts := &Options{Rejected: c.rejected, SpoolDir: b.TempDir()}
			for b.Loop() {
				if _, err := Compare(b.Context(), generate(rows, row), generate(rows, row), byID, opts); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
