package jobfile

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/magiconair/properties"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/internal/usertext"
)

// An entry is a key, and the lines over which its value was continued.
type entry struct {
	key   string
	lines []string
}

// lineEnd marks where a line was continued, which the parser forgets. No NUL gets past usertext.
const lineEnd = "\x00"

func parseProperties(text string) ([]entry, error) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	all, err := loader.LoadBytes([]byte(joinSurrogates(markLineEnds(text))))
	if err != nil {
		return nil, err
	}

	var entries []entry
	for _, key := range all.Keys() {
		entries = append(entries, entry{key: key, lines: strings.Split(all.GetString(key, ""), lineEnd)})
	}
	return entries, nil
}

func markLineEnds(text string) string {
	lines := usertext.Lines(text)
	for i, line := range lines {
		backslashes := len(line) - len(strings.TrimRight(line, `\`))
		if backslashes%2 == 1 {
			lines[i] = line[:len(line)-1] + lineEnd + `\`
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// surrogatePair also matches an escaped backslash, so that the second of those starts no escape.
var surrogatePair = regexp.MustCompile(`\\\\|\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})`)

// joinSurrogates turns a pair such as \ud83d\ude00 into its character. The parser would spoil each half.
func joinSurrogates(text string) string {
	return surrogatePair.ReplaceAllStringFunc(text, func(pair string) string {
		if pair == `\\` {
			return pair
		}
		halves := surrogatePair.FindStringSubmatch(pair)
		high, _ := strconv.ParseUint(halves[1], 16, 16)
		low, _ := strconv.ParseUint(halves[2], 16, 16)
		return string(utf16.DecodeRune(rune(high), rune(low)))
	})
}

// unquote drops the quotes that people put around a value out of a shell's habit.
// No statement or name starts with one.
func unquote(lines []string) []string {
	text := strings.Trim(strings.Join(lines, lineEnd), " \t"+lineEnd)
	statement := strings.TrimSuffix(text, ";")
	last := len(statement) - 1
	startsWithQuote := strings.HasPrefix(statement, `"`) || strings.HasPrefix(statement, "'")
	if !startsWithQuote || last < 1 || statement[last] != statement[0] {
		return lines
	}
	return strings.Split(statement[1:last], lineEnd)
}

// joinLines joins as Java does, except that a -- comment ends with its line and swallows no more.
func joinLines(lines []string) string {
	var value strings.Builder
	scanned := 0 // how much of the value is known to leave no string or comment open
	for _, line := range lines {
		value.WriteString(line)
		if !strings.Contains(line, "--") {
			continue
		}
		tokens, err := sqlscan.Scan(value.String()[scanned:], sqlscan.Hive)
		if err != nil {
			continue // the dashes are in a string that goes on
		}
		if endsInLineComment(tokens) {
			value.WriteByte('\n')
		}
		scanned = value.Len()
	}
	return strings.TrimSpace(value.String())
}

func endsInLineComment(tokens []sqlscan.Token) bool {
	if len(tokens) == 0 {
		return false
	}
	last := tokens[len(tokens)-1]
	return last.Kind == sqlscan.Comment && !strings.HasPrefix(last.Text, "/*")
}
