package sqlscan

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// stepNonASCII reads a character of code that is not ASCII. It refuses those that come from pasting a statement
// out of a web page or a document, since the server's error would not show them.
func (s *scanner) stepNonASCII(rest string) error {
	r, size := utf8.DecodeRuneInString(rest)
	if unicode.IsSpace(r) {
		// Around a statement such space can mean nothing else, so it becomes plain space.
		after := strings.TrimLeftFunc(rest, unicode.IsSpace)
		endsStatement := after == "" || after[0] == ';'
		if !s.inStatement || endsStatement {
			s.addPlainSpace(len(rest) - len(after))
			return nil
		}
	}

	if name := lookalikeName(r); name != "" {
		s.flush()
		return fmt.Errorf("line %d: %s (%U) stands outside any string: type it again in plain ASCII", s.line, name, r)
	}
	s.inStatement = true
	s.atLineStart = false
	s.pos += size
	return nil
}

// addPlainSpace makes a token of the next length bytes, which are white space, in a form that any server skips.
// MySQL would take a no-break space for a letter.
func (s *scanner) addPlainSpace(length int) {
	s.flush()
	s.pos += length
	s.addToken(Code)

	added := &s.tokens[len(s.tokens)-1]
	added.Text = strings.Map(plainSpace, added.Text)
}

func plainSpace(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	return ' '
}

// lookalikeName returns "" for a character that can be part of a name.
func lookalikeName(r rune) string {
	switch {
	case r == '\u00a0' || r == '\u202f':
		return "a no-break space"
	case unicode.IsSpace(r):
		return "a special space"
	case unicode.Is(unicode.Cf, r):
		return "an invisible character"
	case strings.ContainsRune("‘’“”", r):
		return "a typographic quote"
	}
	return ""
}
