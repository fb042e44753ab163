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
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// bucketDigits is the width of the bucket at the start of a key.
	bucketDigits = 3
	maxBuckets   = 1000

	defaultSeparator = "|"

	// typicalKeySize is the room that Key starts with, so that most keys take one allocation.
	typicalKeySize = 48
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
	if buckets < 1 || buckets > maxBuckets {
		return nil, fmt.Errorf("rowkey: %d buckets are not from 1 to %d", buckets, maxBuckets)
	}

	separator := defaultSeparator
	if opts != nil && opts.Separator != "" {
		separator = opts.Separator
	}
	if utf8.RuneCountInString(separator) != 1 || !utf8.ValidString(separator) {
		return nil, fmt.Errorf("rowkey: the separator %q is not one character", separator)
	}
	return &Salter{buckets: buckets, separator: separator}, nil
}

// Key joins the parts, and puts the bucket before them. A blank first part of several is left out.
//
// So that two keys cannot collide, only the last part may hold the separator,
// and not even that one if the first is left out.
func (s *Salter) Key(parts ...string) ([]byte, error) {
	return s.Append(make([]byte, 0, typicalKeySize), parts...)
}

// Append appends [Salter.Key] to dst. It allocates only if dst must grow.
func (s *Salter) Append(dst []byte, parts ...string) ([]byte, error) {
	dropFirst := len(parts) > 1 && IsBlank(parts[0])
	if dropFirst {
		parts = parts[1:]
	}
	if len(parts) == 0 || (len(parts) == 1 && parts[0] == "") {
		return dst, errors.New("the key is empty")
	}

	// The zeros hold the place of the bucket, which depends on the rest of the key.
	key := append(dst, "000"...) //nolint:gocritic // dst is kept, to return on an error
	for i, part := range parts {
		mayHoldSeparator := i == len(parts)-1 && !dropFirst

		// The clones keep the caller's strings from escaping to the heap.
		if !utf8.ValidString(part) {
			return dst, fmt.Errorf("the key part %.60q is not UTF-8", strings.Clone(part))
		}
		if !mayHoldSeparator && strings.Contains(part, s.separator) {
			return dst, fmt.Errorf("the key part %.60q holds the separator %q", strings.Clone(part), s.separator)
		}
		key = append(key, s.separator...)
		key = append(key, part...)
	}

	added := key[len(dst):]
	bucket := s.bucket(added[bucketDigits+len(s.separator):])
	added[0] = '0' + byte(bucket/100)
	added[1] = '0' + byte(bucket/10%10)
	added[2] = '0' + byte(bucket%10)
	return key, nil
}

func (s *Salter) bucket(joinedParts []byte) int {
	// In 64 bits, even the lowest hash has an absolute value.
	hash := int64(javaHashCode(joinedParts))
	return int(max(hash, -hash) % int64(s.buckets))
}

// Parse returns the bucket and the n parts of a key, and checks that this salter would have made it.
func (s *Salter) Parse(key []byte, n int) (bucket int, parts []string, err error) {
	if len(key) <= bucketDigits || n <= 0 {
		return 0, nil, s.notKeyError(key, n)
	}

	text := string(key)
	bucket, _ = strconv.Atoi(text[:bucketDigits]) // making the key again checks it
	joinedParts := strings.TrimPrefix(text[bucketDigits:], s.separator)
	parts = strings.SplitN(joinedParts, s.separator, n)
	if len(parts) == n-1 {
		parts = append([]string{""}, parts...) // a blank first part was left out
	}

	remade, _ := s.Key(parts...)
	if len(remade) == 0 || string(remade[bucketDigits:]) != text[bucketDigits:] || len(parts) != n {
		return 0, nil, s.notKeyError(key, n)
	}
	if string(remade) != text {
		return 0, nil, fmt.Errorf("%w: its parts belong in bucket %s", s.notKeyError(key, n), remade[:bucketDigits])
	}
	return bucket, parts, nil
}

func (s *Salter) notKeyError(key []byte, parts int) error {
	return fmt.Errorf("%.60q is not a key of %d parts in %d buckets", key, parts, s.buckets)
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
		ranges[i] = Range{Start: []byte(start), Stop: prefixEnd(start)}
	}
	return ranges
}

// prefixEnd returns the first key after all those that start with prefix, which must not be all 0xff.
func prefixEnd(prefix string) []byte {
	end := []byte(prefix)
	for end[len(end)-1] == 0xff {
		end = end[:len(end)-1]
	}
	end[len(end)-1]++
	return end
}
