package hivetext

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
)

// Format is how rows are laid out. The zero Format is Hive's default: 0x01 between fields, \N for NULL, no escaping.
type Format struct {
	// Delimiter is one byte.
	Delimiter string
	// Null is the text that stands for NULL.
	Null *string
	// Escape is the byte, usually a backslash, that lets a value hold any character. Empty means no escaping.
	Escape string
	// NoLineBreaks describes a table that has ESCAPED BY but not serialization.escape.crlf,
	// into which Hive cannot write a line break.
	NoLineBreaks bool
	// HeaderLines and FooterLines are the lines at the start and end of each file that are not rows, as in
	// skip.header.line.count and skip.footer.line.count. A [Source] leaves them out, and does not count them.
	HeaderLines int
	FooterLines int
}

// FormatOf returns the format that a text table's properties describe.
func FormatOf(properties map[string]string) Format {
	// To Hive a number is a byte's value, and of other text only the first character counts.
	oneByte := func(text string) string {
		if n, err := strconv.ParseInt(text, 10, 8); err == nil {
			return string([]byte{byte(n)})
		}
		for _, r := range text {
			return string([]byte{byte(r)})
		}
		return ""
	}
	f := Format{Delimiter: oneByte(cmp.Or(properties["field.delim"], properties["serialization.format"]))}
	if null, ok := properties["serialization.null.format"]; ok && null != `\N` {
		f.Null = &null
	}
	if escape, ok := properties["escape.delim"]; ok {
		f.Escape, f.NoLineBreaks = cmp.Or(oneByte(escape), `\`), !strings.EqualFold(properties["serialization.escape.crlf"], "true")
	}
	f.HeaderLines, _ = strconv.Atoi(properties["skip.header.line.count"])
	f.FooterLines, _ = strconv.Atoi(properties["skip.footer.line.count"])
	return f
}

// SQL returns the ROW FORMAT clause. HeaderLines and FooterLines are no part of it: they are table properties.
func (f Format) SQL() (string, error) {
	l, err := f.layout()
	if err != nil {
		return "", err
	}
	literal := func(c byte) string {
		if c >= '0' && c <= '9' || c >= 0x80 {
			return fmt.Sprintf("'%d'", int8(c))
		}
		return hivesql.Quote(string(rune(c)))
	}
	if !l.escapes && f.Null == nil {
		return "ROW FORMAT DELIMITED FIELDS TERMINATED BY " + literal(l.delimiter), nil
	}
	// DELIMITED has no words for escaped line breaks, and Spark ignores its NULL DEFINED AS.
	properties := []string{"'field.delim' = " + literal(l.delimiter), "'serialization.null.format' = " + hivesql.Quote(l.null)}
	if l.escapes {
		properties = append(properties, "'escape.delim' = "+literal(l.escape), fmt.Sprintf("'serialization.escape.crlf' = '%t'", l.lineBreaks))
	}
	return "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'\nWITH SERDEPROPERTIES (\n  " + strings.Join(properties, ",\n  ") + "\n)", nil
}

// A layout is a Format that has been checked.
type layout struct {
	delimiter, escape   byte
	escapes, lineBreaks bool
	null                string
}

func (f Format) layout() (layout, error) {
	delimiter := cmp.Or(f.Delimiter, "\x01")
	l := layout{delimiter: delimiter[0], escapes: f.Escape != "", null: *cmp.Or(f.Null, new(`\N`))}
	if l.escapes {
		l.escape, l.lineBreaks = f.Escape[0], !f.NoLineBreaks
	}
	switch {
	case f.HeaderLines < 0 || f.FooterLines < 0:
		return l, errors.New("the number of header or footer lines is negative")
	case len(delimiter) > 1 || len(f.Escape) > 1:
		return l, fmt.Errorf("the delimiter %q or the escape %q is not one byte", delimiter, f.Escape)
	case strings.ContainsAny(delimiter+f.Escape+l.null, "\r\n"):
		return l, errors.New("a line break cannot be the delimiter, the escape, or part of the NULL marker")
	case strings.Contains(l.null, delimiter) || f.Escape == delimiter:
		return l, fmt.Errorf("the delimiter %q cannot be the escape, or part of the NULL marker", delimiter)
	case l.escapes && (strings.ContainsAny(delimiter+f.Escape, "nr") || (len(l.null)-len(strings.TrimRight(l.null, f.Escape)))%2 == 1):
		return l, errors.New("with escaping, n and r cannot be the delimiter or the escape, and the NULL marker cannot end in the escape")
	}
	return l, nil
}
