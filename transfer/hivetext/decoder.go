package hivetext

import (
	"fmt"
	"strings"
)

// split appends the fields of a line, still escaped.
func (l *layout) split(fields []string, line string) []string {
	start := 0
	for i := 0; i < len(line); i++ {
		if line[i] == l.delimiter {
			fields, start = append(fields, line[start:i]), i+1
		} else if l.escapes && line[i] == l.escape {
			i++
		}
	}
	return append(fields, line[start:])
}

func (l *layout) unescape(field string) string {
	if !l.escapes || strings.IndexByte(field, l.escape) < 0 {
		return field
	}
	b := make([]byte, 0, len(field))
	for i := 0; i < len(field); i++ {
		c := field[i]
		if c == l.escape && i+1 < len(field) {
			switch i++; field[i] {
			case 'n':
				c = '\n'
			case 'r':
				c = '\r'
			default:
				c = field[i]
			}
		}
		b = append(b, c)
	}
	return string(b)
}

// wrongCount explains a line with the wrong number of fields, and names a delimiter that would fit.
func (l *layout) wrongCount(line string, got, want int) error {
	hint := ""
	if got == 1 {
		hint = ": the delimiter seems to be wrong"
	}
	for _, other := range []byte("\x01\t,|;") {
		if other != l.delimiter && want > 1 && strings.Count(line, string(other)) == want-1 {
			hint = fmt.Sprintf(": the delimiter seems to be wrong, and %q would fit", other)
			break
		}
	}
	return fmt.Errorf("the line %.200q has %d fields between %q, not %d%s", line, got, l.delimiter, want, hint)
}
