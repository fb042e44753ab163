package rowkey

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// IsBlank reports whether text is empty or only white space, as Java's Character.isWhitespace has it.
func IsBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isJavaWhitespace(r) })
}

// isJavaWhitespace differs from unicode.IsSpace. It takes the four ASCII separators, U+001C to U+001F,
// and leaves out U+0085 and the no-break spaces.
func isJavaWhitespace(r rune) bool {
	switch {
	case r <= ' ':
		return (r >= '\t' && r <= '\r') || r >= '\x1c'
	case r < '\u2000':
		return r == '\u1680'
	case r <= '\u200a':
		return r != '\u2007' // a no-break space
	default:
		return r == '\u2028' || r == '\u2029' || r == '\u205f' || r == '\u3000'
	}
}

// maxSingleUnit is the last character that is one UTF-16 unit. Later ones are a surrogate pair.
const maxSingleUnit = 0xffff

// javaHashCode returns Java's String.hashCode of UTF-8 text. Java hashes UTF-16 units.
func javaHashCode(text []byte) int32 {
	var hash int32
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]

		if r <= maxSingleUnit {
			hash = 31*hash + r
			continue
		}
		high, low := utf16.EncodeRune(r)
		hash = 31*hash + high
		hash = 31*hash + low
	}
	return hash
}
