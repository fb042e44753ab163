package hivesql

import (
	"strings"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// mysqlEscapes encodes a value inside single quotes. The characters of needConcat end the literal and become
// arguments of their own, so the whole must go inside CONCAT.
var mysqlEscapes = strings.NewReplacer(
	`'`, `''`,
	// '\\' is one backslash or two, depending on NO_BACKSLASH_ESCAPES.
	`\`, `', LEFT('\\', 1), '`,
	// The statement is scanned again later, and sqlscan refuses NUL and turns CR into LF.
	"\x00", `', _utf8mb4 X'00', '`,
	"\r", `', _utf8mb4 X'0D', '`,
)

// needConcat holds the characters that mysqlEscapes writes outside the literal.
const needConcat = "\\\x00\r"

// fillMySQLString writes only what reads the same with and without NO_BACKSLASH_ESCAPES and ANSI_QUOTES.
func fillMySQLString(t sqlscan.Token, values []Values) (string, error) {
	quote := t.Text[:1]
	body := t.Text[1 : len(t.Text)-1]
	if !placeholder.MatchString(body) {
		return quote + doubleEscapedQuotes(body, quote) + quote, nil
	}

	t.Text = "'" + forSingleQuotes(body, quote) + "'"
	concat := false
	text, err := fill(t, sqlscan.MySQL, values, func(before, value, _ string) (string, error) {
		if err := checkBackslash(before); err != nil {
			return "", err
		}
		if strings.ContainsAny(value, needConcat) {
			concat = true
		}
		return mysqlEscapes.Replace(value), nil
	})
	if err != nil {
		return "", err
	}

	if concat {
		return "CONCAT(" + text + ")", nil
	}
	return text, nil
}

// doubleEscapedQuotes rewrites the body of a string so that its quote is escaped by doubling, not by a backslash.
func doubleEscapedQuotes(body, quote string) string {
	return strings.NewReplacer(
		`\\`, `\\`, // matched so that its second backslash escapes nothing
		`\`+quote, quote+quote,
	).Replace(body)
}

// forSingleQuotes rewrites the body of a string that stood in either quote, so that it can stand in single quotes.
func forSingleQuotes(body, quote string) string {
	return strings.NewReplacer(
		`\\`, `\\`, // matched so that its second backslash escapes nothing
		`\'`, `''`,
		`\"`, `"`,
		quote+quote, strings.ReplaceAll(quote, "'", "''"),
		`'`, `''`,
	).Replace(body)
}
