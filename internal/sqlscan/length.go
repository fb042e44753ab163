package sqlscan

import "strings"

// unterminated is the length of a comment, string or name that never ends.
const unterminated = -1

// lineLength returns the length of the first line of text, without its line break.
func lineLength(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

// blockCommentLength returns the length of the /* comment */ that starts text. Hive's comments nest.
func blockCommentLength(text string, dialect Dialect) int {
	depth := 1
	for i := len("/*"); i < len(text); {
		switch {
		case strings.HasPrefix(text[i:], "*/"):
			i += len("*/")
			depth--
			if depth == 0 {
				return i
			}
		case dialect == Hive && strings.HasPrefix(text[i:], "/*"):
			i += len("/*")
			depth++
		default:
			i++
		}
	}
	return unterminated
}

// stringLength returns the length of the string that starts text, with its quotes.
func stringLength(text string, dialect Dialect) int {
	return quotedLength(text, escapes{backslash: true, doubledQuote: dialect == MySQL})
}

// nameLength returns the length of the name that starts text, with its backticks.
func nameLength(text string) int {
	return quotedLength(text, escapes{doubledQuote: true})
}

// escapes are the ways in which quoted text can hold its own quote.
type escapes struct {
	backslash    bool
	doubledQuote bool
}

func quotedLength(text string, allowed escapes) int {
	quote := text[0]
	for i := 1; i < len(text); i++ {
		switch {
		case allowed.backslash && text[i] == '\\':
			i++ // skip what it escapes
		case text[i] != quote:
			continue
		case allowed.doubledQuote && i+1 < len(text) && text[i+1] == quote:
			i++ // skip the second quote
		default:
			return i + 1
		}
	}
	return unterminated
}
