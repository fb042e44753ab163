// Package rowkey makes salted HBase row keys, such as "004|app01|dev1".
//
// The prefix is the absolute value of Java's String.hashCode of the rest, modulo the number of buckets, in three
// digits. So the keys are byte for byte those of a Java job that does the same, with one exception: where the
// hash is -2147483648, Java's Math.abs stays negative, and the job writes a prefix such as "-48" that lies in no
// bucket. Ours is "048".
//
// One [Salter] makes and parses keys, gives a table's split points and a prefix's scan ranges, and gives the
// HiveQL for the same key.
package rowkey

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Options tunes a salter. Nil is fine.
type Options struct {
	// Separator is one character. The default is "|".
	Separator string
}

// Salter spreads keys over buckets. It is safe for concurrent use.
type Salter struct {
	buckets   int
	separator string
}

// New returns a salter for 1 to 1,000 buckets.
func New(buckets int, opts *Options) (*Salter, error) {
	s := &Salter{buckets, cmp.Or(cmp.Or(opts, &Options{}).Separator, "|")}
	if buckets < 1 || buckets > 1000 {
		return nil, fmt.Errorf("rowkey: %d buckets are not from 1 to 1000", buckets)
	}
	if utf8.RuneCountInString(s.separator) != 1 || !utf8.ValidString(s.separator) {
		return nil, fmt.Errorf("rowkey: the separator %q is not one character", s.separator)
	}
	return s, nil
}

// IsBlank reports whether text is empty or only white space, as Java's Character.isWhitespace has it.
func IsBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		if r <= ' ' {
			return r < '\t' || r > '\r' && r < 0x1c
		}
		return r != 0x1680 && (r < 0x2000 || r > 0x200a || r == 0x2007) && r != 0x2028 && r != 0x2029 && r != 0x205f && r != 0x3000
	})
}

// Key joins the parts, and puts the bucket before them. A blank first part of several is left out.
//
// So that two keys cannot collide, only the last part may hold the separator, and not even that one if the first is left out.
func (s *Salter) Key(parts ...string) ([]byte, error) { return s.Append(make([]byte, 0, 48), parts...) }

// Append appends [Salter.Key] to dst. It allocates only if dst must grow.
func (s *Salter) Append(dst []byte, parts ...string) ([]byte, error) {
	free := len(parts) - 1
	if len(parts) > 1 && IsBlank(parts[0]) {
		parts, free = parts[1:], -1
	}
	if len(parts) == 0 || len(parts) == 1 && parts[0] == "" {
		return dst, errors.New("the key is empty")
	}
	key := append(dst, "000"...) //nolint:gocritic // dst is kept, to return on an error
	for i, part := range parts {
		if !utf8.ValidString(part) || i != free && strings.Contains(part, s.separator) {
			return dst, fmt.Errorf("the key part %.60q holds the separator %q, or is not UTF-8", strings.Clone(part), s.separator)
		}
		key = append(append(key, s.separator...), part...)
	}
	bucket := s.bucket(key[len(dst)+3+len(s.separator):])
	copy(key[len(dst):], []byte{'0' + byte(bucket/100), '0' + byte(bucket/10%10), '0' + byte(bucket%10)})
	return key, nil
}

func (s *Salter) bucket(body []byte) int {
	var hash int32
	for len(body) > 0 {
		r, size := utf8.DecodeRune(body)
		if body = body[size:]; r > 0xffff {
			var high rune
			high, r = utf16.EncodeRune(r)
			hash = 31*hash + high
		}
		hash = 31*hash + r
	}
	return int(max(int64(hash), -int64(hash)) % int64(s.buckets))
}

// Parse returns the bucket and the n parts of a key, and checks that this salter would have made it.
func (s *Salter) Parse(key []byte, n int) (bucket int, parts []string, err error) {
	if text := string(key); len(text) > 3 && n > 0 {
		bucket, _ = strconv.Atoi(text[:3])
		if parts = strings.SplitN(strings.TrimPrefix(text[3:], s.separator), s.separator, n); len(parts) == n-1 {
			parts = append([]string{""}, parts...)
		}
		if again, _ := s.Key(parts...); string(again) == text && len(parts) == n {
			return bucket, parts, nil
		}
	}
	return 0, nil, fmt.Errorf("%.60q is not a key of %d parts in %d buckets", key, n, s.buckets)
}

// SplitKeys returns the points that give a new table one region for each bucket.
func (s *Salter) SplitKeys() [][]byte {
	keys := make([][]byte, s.buckets-1)
	for i := range keys {
		keys[i] = fmt.Appendf(nil, "%03d", i+1)
	}
	return keys
}

// Range is the keys from Start up to, but not including, Stop.
type Range struct{ Start, Stop []byte }

// Ranges returns a range in each bucket for the keys whose joined parts start with prefix, such as "app01|".
func (s *Salter) Ranges(prefix string) []Range {
	ranges := make([]Range, s.buckets)
	for i := range ranges {
		start := fmt.Sprintf("%03d%s%s", i, s.separator, prefix)
		stop := []byte(start)
		for stop[len(stop)-1] == 0xff {
			stop = stop[:len(stop)-1]
		}
		stop[len(stop)-1]++
		ranges[i] = Range{[]byte(start), stop}
	}
	return ranges
}
