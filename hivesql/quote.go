package hivesql

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// Quote returns a Hive string literal that holds exactly s, which must be UTF-8.
// In a query, Hive itself spoils a NUL that stands before two octal digits.
func Quote(s string) string { return "'" + escapeString(s, '\'') + "'" }

// escapeString returns s escaped for a literal that stands in this quote character.
func escapeString(s string, quote byte) string {
	var b strings.Builder
	for i := range len(s) {
		switch c := s[i]; {
		case c == '\\' || c == quote || c == ';': // old clients end a statement at any bare semicolon
			b.WriteByte('\\')
			b.WriteByte(c)
		case c == '\n':
			b.WriteString(`\n`)
		case c == '\t':
			b.WriteString(`\t`)
		case isASCIIControl(c) || c == '$': // the server expands ${x} in strings, even after a backslash
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

func isASCIIControl(c byte) bool { return c < ' ' || c == asciiDelete }

const asciiDelete = 0x7f

// QuoteName returns a name in backticks. It refuses one that Hive would not read as written.
func QuoteName(name string) (string, error) {
	if err := checkName(name); err != nil {
		return "", fmt.Errorf("the name %.200q %w", name, err)
	}
	return sqlscan.Backtick(name), nil
}

// checkName returns an error whose text completes a sentence about the name.
func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("is empty")
	case strings.Contains(name, "${"):
		return errors.New("holds ${, which Hive would expand")
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("holds a control character, or is not UTF-8")
	}
	return nil
}

// QuoteTable takes "table" or "database.table", with or without backticks, and returns it in backticks.
func QuoteTable(name string) (string, error) {
	database, table, err := sqlscan.Table(name)
	if err != nil {
		return "", err
	}

	// Checking the two as one lets the database be empty. The space keeps them from forming ${.
	if err := checkName(database + " " + table); err != nil {
		return "", fmt.Errorf("the name %.200q %w", name, err)
	}
	return sqlscan.Backtick(database, table), nil
}
