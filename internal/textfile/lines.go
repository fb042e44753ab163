package textfile

import "bytes"

// searchStep keeps a text without LF from being searched to its end for every line.
const searchStep = 4096

// indexLineEnd returns the position of the first LF or CR, or -1.
func indexLineEnd(text []byte) int {
	for from := 0; from < len(text); from += searchStep {
		step := text[from:min(from+searchStep, len(text))]
		lf := bytes.IndexByte(step, '\n')
		if lf >= 0 {
			step = step[:lf]
		}
		if cr := bytes.IndexByte(step, '\r'); cr >= 0 {
			return from + cr
		}
		if lf >= 0 {
			return from + lf
		}
	}
	return -1
}

// CutLine takes the first line off a text. LF, CRLF and a lone CR each end a line, as in Hadoop.
func CutLine(text []byte) (line, rest []byte) {
	end := indexLineEnd(text)
	if end < 0 {
		return text, nil
	}
	return text[:end], afterLineEnd(text[end:])
}

// afterLineEnd takes a text that starts with a line end.
func afterLineEnd(text []byte) []byte {
	if len(text) > 1 && text[0] == '\r' && text[1] == '\n' {
		return text[2:]
	}
	return text[1:]
}

// CountLines counts the line ends in a text.
func CountLines(text []byte) int {
	lines := bytes.Count(text, []byte("\n"))
	if returns := bytes.Count(text, []byte("\r")); returns > 0 {
		lines += returns - bytes.Count(text, []byte("\r\n"))
	}
	return lines
}

// RowEnd is a byte that ends a row as a line end does, unless it is escaped.
type RowEnd struct {
	Byte    byte
	Escape  byte
	Escapes bool
}

// Cut takes the first row off a text, and reports whether the RowEnd ended it, and not a line end.
func (e *RowEnd) Cut(text []byte) (row, rest []byte, byRowEnd bool) {
	escaped := false
	for i, c := range text {
		switch {
		case c == '\n' || c == '\r':
			return text[:i], afterLineEnd(text[i:]), false
		case c == e.Byte && !escaped:
			return text[:i], text[i+1:], true
		}
		escaped = e.Escapes && c == e.Escape && !escaped
	}
	return text, nil, false
}

// surelyAt reports whether a row is certain to end at text[i]. It says no after an escape byte,
// since that byte may itself be escaped, and only reading the row from its start could tell.
func (e *RowEnd) surelyAt(text []byte, i int) bool {
	if text[i] != e.Byte {
		return false
	}
	return !e.Escapes || (i > 0 && text[i-1] != e.Escape)
}
