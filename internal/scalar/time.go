package scalar

import (
	"strconv"
	"strings"
	"time"
)

// The layouts in which dates and timestamps travel.
const (
	DateLayout      = time.DateOnly
	TimestampLayout = "2006-01-02 15:04:05.999999999"
)

// ParseTime reads a wall-clock date, with or without a time of day, and returns it in UTC.
// The year must come first, since no other order is free of doubt: 2014-12-11, 2014/12/1 and 20141211 are dates.
// The time follows a space or a T, and may lack its seconds. A zone is refused, as a wall clock has none.
func ParseTime(text string) (time.Time, bool) {
	date, clock := strings.Trim(text, " "), "0:00"
	if i := strings.IndexAny(date, " T"); i >= 0 {
		date, clock = date[:i], date[i+1:]
	}
	year, month, day, ok := parseDate(date)
	sinceMidnight, clockOK := ParseClock(clock)
	if !ok || !clockOK || clock[0] == '-' || sinceMidnight >= 24*time.Hour {
		return time.Time{}, false
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if _, m, d := t.Date(); int(m) != month || d != day {
		return time.Time{}, false
	}
	return t.Add(sinceMidnight), true
}

func parseDate(s string) (year, month, day int, ok bool) {
	if len(s) < 8 {
		return 0, 0, 0, false
	}
	m, d := s[4:6], s[6:]
	if strings.ContainsAny(s[4:5], "-/.") {
		m, d, _ = strings.Cut(s[5:], s[4:5])
	}
	year, month, day = natural(s[:4], 4), natural(m, 2), natural(d, 2)
	return year, month, day, min(year, month, day) >= 0
}

// ParseClock reads [-]H:MM[:SS[.fraction]], with up to three digits of hours and nine of fraction.
func ParseClock(text string) (time.Duration, bool) {
	s, negative := strings.CutPrefix(text, "-")
	h, s, _ := strings.Cut(s, ":")
	m, s, hasSeconds := strings.Cut(s, ":")
	if !hasSeconds {
		s = "0"
	}
	s, fraction, _ := strings.Cut(s, ".")
	hours, minutes, seconds, nanos := natural(h, 3), natural(m, 2), natural(s, 2), 0
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		nanos = natural(fraction, 9)
		for i := len(fraction); i < 9; i++ {
			nanos *= 10
		}
	}
	if min(hours, minutes, seconds, nanos) < 0 || max(minutes, seconds) > 59 {
		return 0, false
	}
	d := time.Duration(hours*3600+minutes*60+seconds)*time.Second + time.Duration(nanos)
	if negative {
		d = -d
	}
	return d, true
}

// natural reads 1 to limit digits, or returns -1.
func natural(s string, limit int) int {
	if digits, rest := cutDigits(s); digits == "" || rest != "" || len(s) > limit {
		return -1
	}
	n, _ := strconv.Atoi(s)
	return n
}
