// Package jobfile reads the properties file that describes an export from Hive to MySQL.
//
//	hive_sql       the query, after any other statements such as SET
//	mysql_table    the table
//	mysql_columns  a column for each of the query's, by position (default the query's own names)
//	mysql_delete   a DELETE or TRUNCATE (default none, so that a rerun adds the rows again)
//
// Keys match in any letter case, and values can hold {$name} placeholders and Hive's ${name} variables.
// The syntax is that of Java's properties, with two allowances for SQL: a -- comment ends with its line,
// and quotes around a whole value are dropped.
package jobfile

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/hivebridge/hivebridge/internal/usertext"
)

// The keys of a job.
const (
	hiveSQL      = "hive_sql"
	mysqlTable   = "mysql_table"
	mysqlColumns = "mysql_columns"
	mysqlDelete  = "mysql_delete"
	encodingKey  = "encoding"
)

var jobKeys = []string{hiveSQL, mysqlTable, mysqlColumns, mysqlDelete}

// Options tunes [Read]. Nil is fine.
type Options struct {
	// Encoding is that of the file, such as "gbk". The default is the one that its key "encoding" names, or UTF-8.
	// A byte order mark overrides it.
	Encoding string
	// Settings are further keys that the caller knows, such as "max-rejects". In a key, _ is the same as -.
	Settings []string
}

// File is a job file whose placeholders are not yet filled.
type File struct {
	// Settings has the value of each of [Options.Settings] that the file sets.
	Settings map[string]string
	// Unused lists the keys that mean nothing to a job, such as "owner". One that looks like a slip is an error.
	Unused []string

	values map[string]string // by the keys of a job
}

var declaredEncoding = regexp.MustCompile(`(?im)^[ \t]*encoding[ \t]*[=:][ \t]*(\S+)`)

// Read reads a file of up to 16 MiB.
func Read(r io.Reader, opts *Options) (*File, error) {
	opts = cmp.Or(opts, &Options{})
	data, err := usertext.ReadBytes(r)
	if err != nil {
		return nil, err
	}
	var declared string
	if match := declaredEncoding.FindSubmatch(data); match != nil {
		declared = string(match[1])
	}
	text, err := usertext.Decode(data, cmp.Or(opts.Encoding, declared, "utf-8"))
	if err != nil {
		return nil, err
	}
	entries, err := parseProperties(text)
	if err != nil {
		return nil, err
	}

	f := &File{Settings: map[string]string{}, values: map[string]string{}}
	spellings := map[string]string{}
	for _, e := range entries {
		if first, twice := spellings[normalize(e.key)]; twice {
			return nil, fmt.Errorf("%s and %s are the same key", first, e.key)
		}
		spellings[normalize(e.key)] = e.key
		if err := f.add(strings.ToLower(e.key), e.lines, opts.Settings); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func normalize(key string) string { return strings.ReplaceAll(strings.ToLower(key), "-", "_") }

func (f *File) add(key string, lines []string, settings []string) error {
	if slices.Contains(jobKeys, key) {
		lines = unquote(lines)
	}
	value := joinLines(lines)

	setting := slices.IndexFunc(settings, func(name string) bool { return normalize(name) == normalize(key) })
	switch {
	case slices.Contains(jobKeys, key):
		f.values[key] = value
	case setting >= 0:
		f.Settings[settings[setting]] = value
	case key != encodingKey:
		f.Unused = append(f.Unused, key)
		return checkNoSlip(key, settings)
	}
	return nil
}

// sqlStart matches the start of a line of SQL that was meant to continue the line before.
var sqlStart = regexp.MustCompile(
	`^(?:(?:select|from|where|and|or|on|join|left|right|inner|full|group|order|having|limit|union|lateral)$|[(),])`)

// checkNoSlip refuses an unknown key if leaving it out would likely change the job.
func checkNoSlip(key string, settings []string) error {
	if sqlStart.MatchString(key) {
		return fmt.Errorf(`a line starts with %q: to continue a value, `+
			`end the line before with \ and no space after it`, key)
	}
	const longestKey = 50 // comparing takes quadratic time
	if len(key) >= longestKey {
		return nil
	}

	for _, meant := range slices.Concat(jobKeys, settings) {
		allowedEdits := 1
		if slices.Contains(jobKeys, meant) {
			allowedEdits = 2
		}
		if levenshtein.ComputeDistance(normalize(key), normalize(meant)) <= allowedEdits {
			return fmt.Errorf("%q is not a key: is it %s?", key, normalize(meant))
		}
	}
	return nil
}
