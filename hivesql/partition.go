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

// ParsePartition reads a partition as Hive names its folder: "dt=2014-12-11/hour=08".
// Keys come back in lower case.
func ParsePartition(path string) (Partition, error) {
	p := Partition{}
	for part := range strings.SplitSeq(path, "/") {
		key, value, ok := strings.Cut(part, "=")
		key = strings.ToLower(unescapePathName(key))
		_, twice := p[key]
		if !ok || key == "" || twice {
			return nil, fmt.Errorf("%.200q is not a partition: write key=value/key=value", path)
		}
		p[key] = unescapePathName(value)
	}
	return p, nil
}

// String returns the form that [ParsePartition] reads, with the keys in alphabetical order.
func (p Partition) String() string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(p)) {
		parts = append(parts, escapePathName(key)+"="+escapePathName(p[key]))
	}
	return strings.Join(parts, "/")
}

// escapedInPaths is the punctuation that Hive writes as %XX in the name of a folder.
const escapedInPaths = `"#%'*/:=?[\]^{`

func escapePathName(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		if isASCIIControl(c) || strings.IndexByte(escapedInPaths, c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

var percentEscape = regexp.MustCompile(`%[0-7][[:xdigit:]]`)

func unescapePathName(s string) string {
	return percentEscape.ReplaceAllStringFunc(s, func(code string) string {
		c, _ := strconv.ParseUint(code[1:], 16, 8)
		return string(rune(c))
	})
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
