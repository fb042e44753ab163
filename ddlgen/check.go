package ddlgen

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/hivesql"
)

// The most characters that a metastore keeps.
const (
	maxName          = 128
	maxColumnComment = 256
	maxTableComment  = 4000
)

var (
	portableName = regexp.MustCompile(`^\w{1,128}$`)
	avroName     = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// check returns all that Hive would refuse, or accept and then mishandle.
func (t *Table) check() error {
	var problems []error
	refuse := func(wrong bool, format string, args ...any) {
		if wrong {
			problems = append(problems, fmt.Errorf(format, args...))
		}
	}
	refuse(!portableName.MatchString(t.Name) || t.Database != "" && !portableName.MatchString(t.Database),
		"its name and database may hold only ASCII letters, digits and _: give it another name")
	refuse(t.Kind < External || t.Kind > Temporary, "it must be external, managed or temporary")
	refuse(!slices.Contains([]Storage{"", TextFile, ORC, Parquet, Avro}, t.StoredAs), "%q is not a file format", t.StoredAs)
	refuse(count(len(t.Columns) > 0, t.Like != "", t.AsSelect != "") != 1, "it needs just one of Columns, Like and AsSelect")
	refuse(count(t.Text != nil, t.SerDe != "", t.Handler != "") > 1, "it can have only one of Text, SerDe and Handler")
	refuse(t.Text != nil && t.StoredAs != "" && t.StoredAs != TextFile, "a Text format does not go with %s", t.StoredAs)
	refuse(len(t.SerDeProperties) > 0 && t.SerDe+t.Handler == "", "SerDeProperties need a SerDe or a Handler")
	laidOut := len(t.PartitionedBy) > 0 || t.Buckets != nil || t.Skew != nil
	refuse(t.Handler != "" && (laidOut || t.StoredAs != "" || t.Location != ""), "a Handler allows no partitions, buckets, skew, file format or location")
	refuse(laidOut && len(t.Columns) == 0, "partitions, buckets and skew need Columns")
	refuse(t.Like != "" && t.Comment != "", "a table made Like another takes no comment")
	refuse(t.AsSelect != "" && t.Kind == External, "a table made AsSelect must be Managed or Temporary")
	refuse(t.Kind == Temporary && len(t.PartitionedBy) > 0, "a temporary table cannot have partitions")
	refuse(portableComment(t.Comment, maxTableComment) != t.Comment, "its comment has a line break, or over %d characters", maxTableComment)

	seen := map[string]string{}
	for _, c := range slices.Concat(t.Columns, t.PartitionedBy) {
		err := t.checkColumn(c)
		refuse(err != nil, "column %q: %w", c.Name, err)
		first, twice := seen[strings.ToLower(c.Name)]
		refuse(twice, "columns %q and %q have one name in Hive: rename one", first, c.Name)
		seen[strings.ToLower(c.Name)] = c.Name
	}
	for _, name := range t.layoutColumns() {
		refuse(find(t.Columns, name) < 0, "its buckets or skew name %q, which is not among its Columns", name)
	}
	refuse(t.Buckets != nil && (t.Buckets.Count < 1 || len(t.Buckets.Columns) == 0), "Buckets need columns and a count")
	if s := t.Skew; s != nil {
		uneven := slices.ContainsFunc(s.Values, func(v []string) bool { return len(v) != len(s.Columns) })
		refuse(len(s.Columns) == 0 || len(s.Values) == 0 || uneven, "Skew needs columns, and lists with a value for each")
	}
	return errors.Join(problems...)
}

func (t *Table) checkColumn(c hivesql.Column) error {
	if _, err := hivesql.QuoteName(c.Name); err != nil {
		return fmt.Errorf("%w: rename it", err)
	}
	switch {
	case strings.ContainsAny(c.Name, ".:,") || utf8.RuneCountInString(c.Name) > maxName || strings.TrimSpace(c.Name) != c.Name:
		return errors.New("a name cannot hold . : or a comma, have a space at an end, or pass 128 characters: rename it")
	case t.StoredAs == Parquet && strings.ContainsAny(c.Name, " ;{}()="):
		return errors.New("a name in Parquet cannot hold a space or ; { } ( ) =: rename it")
	case t.StoredAs == Avro && !avroName.MatchString(c.Name):
		return errors.New("a name in Avro is ASCII letters, digits and _, with no digit first: rename it")
	case portableComment(c.Comment, maxColumnComment) != c.Comment:
		return fmt.Errorf("its comment has a line break, or over %d characters", maxColumnComment)
	}
	_, err := c.Type.SQL()
	return err
}

func (t *Table) layoutColumns() (names []string) {
	if t.Buckets != nil {
		names = slices.Clone(t.Buckets.Columns)
		for _, o := range t.Buckets.SortedBy {
			names = append(names, o.Column)
		}
	}
	if t.Skew != nil {
		names = append(names, t.Skew.Columns...)
	}
	return names
}

// portableComment blanks control characters, which break DESCRIBE, and cuts at limit UTF-16 units.
func portableComment(comment string, limit int) string {
	return strings.Map(func(r rune) rune {
		if limit--; r > 0xffff {
			limit--
		}
		switch {
		case limit < 0:
			return -1
		case unicode.IsControl(r):
			return ' '
		}
		return r
	}, comment)
}

func find(columns []hivesql.Column, name string) int {
	return slices.IndexFunc(columns, func(c hivesql.Column) bool { return strings.EqualFold(c.Name, name) })
}

func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
