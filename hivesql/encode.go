package hivesql

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An encoder returns a value as it must be written at its place in a token.
// It gets the token's text before that place, already filled, and after it, not filled yet.
// An error's text completes a sentence about the value.
type encoder func(before, value, after string) (string, error)

const numberPattern = `[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`

var (
	// wordOrNumbers matches what is safe without quotes: a word, a number or a list of numbers.
	wordOrNumbers = regexp.MustCompile(`^(?:[\pL\pN_.]+|` + numberPattern + `(?: *, *` + numberPattern + `)*)$`)

	// Hive's optimiser writes a constant out again with \0 for NUL, and then reads \012 as a line break.
	nulBeforeDigits = regexp.MustCompile(`\x00[0-7]{2}`)

	// unfinishedEnd matches what would join with the start of a value: a variable's $,
	// or an escape that can take more digits.
	unfinishedEnd = regexp.MustCompile(`(?:\$|\\[0-7]{1,2}|\\u[[:xdigit:]]{0,3})$`)
)

// maxUnfinishedEnd is the length of the longest match of unfinishedEnd.
const maxUnfinishedEnd = len(`\u000`)

func encodeInCode(before, value, _ string) (string, error) {
	if !wordOrNumbers.MatchString(value) {
		return "", errors.New("is not a number or a name: put quotes around the placeholder, " +
			"or pass trusted SQL as hivesql.Raw")
	}
	return apartFromDash(before, value), nil
}

// apartFromDash keeps a minus sign from starting a comment with a dash before it.
// After two dashes, which only MySQL allows, it is a space that would start one.
func apartFromDash(before, code string) string {
	if code[0] == '-' && strings.HasSuffix(before, "-") && !strings.HasSuffix(before, "--") {
		return " " + code
	}
	return code
}

func encodeInHiveString(before, value, after string) (string, error) {
	if err := checkBackslash(before); err != nil {
		return "", err
	}
	nextTwo := after[:min(2, len(after))]
	if nulBeforeDigits.MatchString(value + nextTwo) {
		return "", errors.New("holds NUL before two digits, which Hive's optimiser turns into another character")
	}

	quote := before[:1]
	escaped := escapeString(value, quote[0])
	if endsUnfinished(before) {
		// Close the literal and open another. Hive joins adjacent literals.
		return quote + " " + quote + escaped, nil
	}
	return escaped, nil
}

// endsUnfinished reports whether the start of a value could become part of a variable or an escape in text.
func endsUnfinished(text string) bool {
	end := unfinishedEnd.FindString(text[max(0, len(text)-maxUnfinishedEnd):])
	switch end {
	case "":
		return false
	case "$":
		return true
	default:
		// It is no escape if its backslash is itself escaped.
		return !endsInLoneBackslash(strings.TrimSuffix(text, end))
	}
}

func endsInLoneBackslash(text string) bool {
	backslashes := len(text) - len(strings.TrimRight(text, `\`))
	return backslashes%2 == 1
}

// checkBackslash refuses a place where a backslash would escape the first character of the value.
func checkBackslash(before string) error {
	if endsInLoneBackslash(before) {
		return errors.New(`follows a lone backslash: write \\ for a backslash`)
	}
	return nil
}

func encodeInName(before, value, after string) (string, error) {
	if err := checkName(withNeighbours(before, value, after)); err != nil {
		return "", err
	}
	return strings.ReplaceAll(value, "`", "``"), nil
}

func encodeInCommand(before, value, after string) (string, error) {
	joined := withNeighbours(before, value, after)
	needsEscape := strings.ContainsAny(value, `'"\`+"`") ||
		strings.ContainsFunc(value, unicode.IsControl) ||
		strings.Contains(joined, "${") ||
		strings.Contains(joined, "--")
	if needsEscape {
		return "", errors.New("cannot stand in a command, " +
			"which has no escape for line breaks, quotes, backslashes, -- or ${: " +
			"pass trusted text as hivesql.Raw")
	}

	atLineStart := strings.HasSuffix(strings.TrimRight(before, " \t"), "\n")
	if atLineStart && strings.HasPrefix(strings.TrimLeft(value, " "), "#") {
		return "", errors.New("would make its line a comment: join that line to the one before")
	}

	// Every command but SET splits its arguments at spaces.
	isSet := len(before) >= len("set") && strings.EqualFold(before[:len("set")], "set")
	if !isSet && (value == "" || strings.Contains(value, " ")) {
		return "", errors.New("would change which paths the command names: " +
			"pass several as hivesql.Raw")
	}
	return strings.ReplaceAll(value, ";", `\;`), nil
}

// withNeighbours returns value with one character from each side,
// so that a check sees a pair such as ${ of which only half is in the value.
func withNeighbours(before, value, after string) string {
	_, lastSize := utf8.DecodeLastRuneInString(before)
	_, firstSize := utf8.DecodeRuneInString(after)
	return before[len(before)-lastSize:] + value + after[:firstSize]
}
