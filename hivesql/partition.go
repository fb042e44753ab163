package hivesql

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// NullPartition is the value under which Hive files the rows whose partition column is NULL.
const NullPartition = "__HIVE_DEFAULT_PARTITION__"

// Partition gives partition columns their values.
type Partition map[string]string

var percentEscape = regexp.MustCompile(`%[0-7][[:xdigit:]]`)

// ParsePartition reads a partition as Hive names its folder: "dt=2014-12-11/hour=08". Keys come back in lower case.
func ParsePartition(path string) (Partition, error) {
	unescape := func(s string) string {
		return percentEscape.ReplaceAllStringFunc(s, func(code string) string {
			c, _ := strconv.ParseUint(code[1:], 16, 8)
			return string(rune(c))
		})
	}
	p := Partition{}
	for part := range strings.SplitSeq(path, "/") {
		key, value, ok := strings.Cut(part, "=")
		key = strings.ToLower(unescape(key))
		if _, twice := p[key]; !ok || key == "" || twice {
			return nil, fmt.Errorf("%.200q is not a partition: write key=value/key=value", path)
		}
		p[key] = unescape(value)
	}
	return p, nil
}

// String returns the form that [ParsePartition] reads, with the keys in alphabetical order.
func (p Partition) String() string {
	escape := func(s string) string {
		var b strings.Builder
		for _, c := range []byte(s) {
			if c < ' ' || c == 0x7f || strings.IndexByte(`"#%'*/:=?[\]^{`, c) >= 0 {
				fmt.Fprintf(&b, "%%%02X", c)
			} else {
				b.WriteByte(c)
			}
		}
		return b.String()
	}
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(p)) {
		parts = append(parts, escape(key)+"="+escape(p[key]))
	}
	return strings.Join(parts, "/")
}

// Spec returns the clause "PARTITION (`dt` = '2014-12-11')", or "" for no keys.
func (p Partition) Spec() (string, error) {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(p)) {
		name, err := QuoteName(strings.ToLower(key))
		if err != nil {
			return "", err
		}
		if p[key] == "" {
			return "", fmt.Errorf("partition column %s has an empty value, which Hive cannot store", key)
		}
		parts = append(parts, name+" = "+Quote(p[key]))
	}
	if len(parts) == 0 {
		return "", nil
	}
	return "PARTITION (" + strings.Join(parts, ", ") + ")", nil
}

// Selection chooses part of a table. The zero Selection, and nil, choose all of it.
type Selection struct {
	// Columns are returned in this order. Partition columns may be among them.
	Columns []string
	// Partition keeps the partitions that have these values. It need not name every key. It is an error
	// if none has them.
	Partition Partition
	// Filter, if set, keeps only the partitions for which it returns true.
	Filter func(Partition) bool
}

// Choose returns the positions of the partitions that s keeps, among all those of a table.
func (s *Selection) Choose(all []Partition) ([]int, error) {
	if s == nil {
		s = &Selection{}
	}
	var kept []int
	exists := len(s.Partition) == 0
	for i, p := range all {
		matches := true
		for key, value := range s.Partition {
			has, ok := p[strings.ToLower(key)]
			matches = matches && ok && has == value
		}
		if exists = exists || matches; matches && (s.Filter == nil || s.Filter(p)) {
			kept = append(kept, i)
		}
	}
	switch {
	case exists:
		return kept, nil
	case len(all) == 0:
		return nil, fmt.Errorf("there is no partition %v, nor any other", s.Partition)
	}
	return nil, fmt.Errorf("there is no partition %v: the table has %d, ending with %v", s.Partition, len(all), all[max(0, len(all)-5):])
}
