package jsonlog

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// DayOptions says which files make a day. Nil means all 1,440 from 0000.log to 2359.log.
type DayOptions struct {
	// Pattern is a file's name, with %H, %M and %S for its time, and %Y, %m and %d for the Date.
	Pattern string
	Date    time.Time
	// Interval is the time from one file to the next.
	Interval time.Duration
	// MaxMissing is how many files may be absent.
	MaxMissing int
}

// Day is what a folder holds of a day.
type Day struct {
	// Files are the paths, in order of time. An empty file counts, and so does one with .gz added to its name.
	Files []string
	// Gaps are the times that have no file, such as "0310-0312".
	Gaps []string
	// Strays are the names that are no part of the day, apart from hidden ones such as rsync's.
	Strays []string
}

// ListDay finds a day's files. If too many are missing, the error names the gaps.
func ListDay(dir string, opts *DayOptions) (*Day, error) {
	opts = cmp.Or(opts, &DayOptions{})
	names, labels, err := opts.expected()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	day, found := &Day{}, make([]string, len(labels))
	for _, e := range entries {
		slot, expected := names[strings.TrimSuffix(strings.ToLower(e.Name()), ".gz")]
		switch {
		case expected && found[slot] != "":
			return nil, fmt.Errorf("%s has both %s and %s: keep one", dir, found[slot], e.Name())
		case expected:
			found[slot] = e.Name()
		case !strings.HasPrefix(e.Name(), "."):
			day.Strays = append(day.Strays, e.Name())
		}
	}
	for slot, first := 0, 0; slot < len(found); slot++ {
		switch {
		case found[slot] != "":
			day.Files, first = append(day.Files, filepath.Join(dir, found[slot])), slot+1
		case slot+1 == len(found) || found[slot+1] != "":
			day.Gaps = append(day.Gaps, strings.Join(slices.Compact([]string{labels[first], labels[slot]}), "-"))
		}
	}
	if missing := len(found) - len(day.Files); missing > opts.MaxMissing {
		gaps := day.Gaps
		if len(gaps) > 30 {
			gaps = append(gaps[:30:30], "...")
		}
		return nil, fmt.Errorf("%s lacks %d of the day's %d files, and the MaxMissing option is %d: %s",
			dir, missing, len(found), opts.MaxMissing, strings.Join(gaps, ", "))
	}
	return day, nil
}

// expected returns the position of each name, in lower case, and a label for each position.
func (o *DayOptions) expected() (names map[string]int, labels []string, err error) {
	pattern, interval := cmp.Or(o.Pattern, "%H%M.log"), cmp.Or(o.Interval, time.Minute)
	if interval < time.Second || 24*time.Hour%interval != 0 {
		return nil, nil, fmt.Errorf("an interval of %v does not divide a day into files", interval)
	}
	names = map[string]int{}
	for since := time.Duration(0); since < 24*time.Hour; since += interval {
		clock, date := time.Time{}.Add(since).Format("150405"), o.Date.Format("20060102")
		name := pattern
		for code, digits := range map[string]string{"%H": clock[:2], "%M": clock[2:4], "%S": clock[4:], "%Y": date[:4], "%m": date[4:6], "%d": date[6:]} {
			name = strings.ReplaceAll(name, code, digits)
		}
		if interval%time.Minute == 0 {
			clock = clock[:4]
		}
		names[strings.TrimSuffix(strings.ToLower(name), ".gz")] = len(labels)
		if labels = append(labels, clock); len(names) < len(labels) {
			return nil, nil, fmt.Errorf("the pattern %q gives one name to files that are %v apart", pattern, interval)
		}
	}
	return names, labels, nil
}
