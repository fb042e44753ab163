package hivesql

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// Render fills the placeholders of HiveQL. Missing values are reported together, as a [*MissingError].
func Render(template string, values ...Values) (string, error) {
	return render(template, sqlscan.Hive, values)
}

// RenderMySQL is [Render] for MySQL. Its strings hold the same text under every sql_mode.
func RenderMySQL(template string, values ...Values) (string, error) {
	return render(template, sqlscan.MySQL, values)
}

func render(template string, dialect sqlscan.Dialect, values []Values) (string, error) {
	tokens, err := sqlscan.Scan(template, dialect)
	if err != nil {
		return "", err
	}
	if err := checkMissing(tokens, values); err != nil {
		return "", err
	}
	return fillAll(tokens, dialect, values)
}

func fillAll(tokens []sqlscan.Token, dialect sqlscan.Dialect, values []Values) (string, error) {
	var out strings.Builder
	for _, t := range tokens {
		text, err := t.Text, error(nil)
		switch {
		case t.Kind == sqlscan.String && dialect == sqlscan.MySQL:
			text, err = fillMySQLString(t, values)
		case t.Kind == sqlscan.String:
			text, err = fill(t, values, inHiveString)
		case t.Kind == sqlscan.Name:
			text, err = fill(t, values, inName)
		case t.Kind == sqlscan.Command:
			text, err = fill(t, values, inCommand)
		case t.Kind == sqlscan.Code:
			text, err = fill(t, values, inCode)
		}
		if err != nil {
			return "", err
		}
		out.WriteString(text)
	}
	return out.String(), nil
}

// An encoder returns value as it must stand between before, which is filled, and after, which is not yet.
type encoder func(before, value, after string) (string, error)

func fill(t sqlscan.Token, values []Values, encode encoder) (string, error) {
	var out strings.Builder
	done := 0
	for _, m := range placeholder.FindAllStringSubmatchIndex(t.Text, -1) {
		out.WriteString(t.Text[done:m[0]])
		name := t.Text[m[2]:m[3]]
		value, raw, _ := lookup(values, name)
		text, err := value, error(nil)
		if !utf8.ValidString(value) {
			err = errors.New("is not UTF-8")
		} else if !raw {
			text, err = encode(out.String(), value, t.Text[m[1]:])
		}
		if err != nil {
			line := t.Line + strings.Count(t.Text[:m[0]], "\n")
			return "", fmt.Errorf("line %d: the value of {$%s}, %.80q, %w", line, name, value, err)
		}
		out.WriteString(text)
		done = m[1]
	}
	return out.String() + t.Text[done:], nil
}

const number = `[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`

var (
	bare = regexp.MustCompile(`^(?:[\pL\pN_.]+|` + number + `(?: *, *` + number + `)*)$`)
	// The optimiser writes a constant out again with \0 for NUL, and then reads \012 as a line break.
	misread = regexp.MustCompile(`\x00[0-7]{2}`)
	// What would join with the start of a value: a variable's $, or an escape that can take more digits.
	openEnded = regexp.MustCompile(`(?:\$|\\[0-7]{1,2}|\\u[[:xdigit:]]{0,3})$`)
)

func inCode(before, value, _ string) (string, error) {
	if !bare.MatchString(value) {
		return "", errors.New("is not a number or a name: put quotes around the placeholder, " +
			"or pass trusted SQL as hivesql.Raw (--raw name=value)")
	}
	if value[0] == '-' && strings.HasSuffix(before, "-") {
		return " " + value, nil // or the two would start a comment
	}
	return value, nil
}

func inHiveString(before, value, after string) (string, error) {
	if err := checkBackslash(before); err != nil {
		return "", err
	}
	if misread.MatchString(value + after[:min(2, len(after))]) {
		return "", errors.New("holds NUL before two digits, which Hive's optimiser turns into another character")
	}
	quote, open := before[:1], openEnded.FindString(before[max(0, len(before)-5):])
	if open == "$" || open != "" && checkBackslash(strings.TrimSuffix(before, open)) == nil {
		return quote + " " + quote + escape(value, quote[0]), nil // adjacent literals join
	}
	return escape(value, quote[0]), nil
}

func checkBackslash(before string) error {
	if (len(before)-len(strings.TrimRight(before, `\`)))%2 == 1 {
		return errors.New(`follows a lone backslash: write \\ for a backslash`)
	}
	return nil
}

func inName(before, value, after string) (string, error) {
	return strings.ReplaceAll(value, "`", "``"), checkName(withNeighbours(before, value, after))
}

func inCommand(before, value, after string) (string, error) {
	joined := withNeighbours(before, value, after)
	if strings.ContainsAny(value, `'"\`+"`") || strings.ContainsFunc(value, unicode.IsControl) ||
		strings.Contains(joined, "${") || strings.Contains(joined, "--") {
		return "", errors.New("cannot stand in a command, which has no escape for line breaks, quotes, backslashes, -- or ${: " +
			"pass trusted text as hivesql.Raw (--raw name=value)")
	}
	isSet := len(before) >= 3 && strings.EqualFold(before[:3], "set")
	if !isSet && (value == "" || strings.Contains(value, " ")) {
		return "", errors.New("would change which paths the command names: pass several as hivesql.Raw (--raw name=value)")
	}
	return strings.ReplaceAll(value, ";", `\;`), nil
}

// withNeighbours lets a check see a pair of characters of which only one is in the value.
func withNeighbours(before, value, after string) string {
	_, last := utf8.DecodeLastRuneInString(before)
	_, first := utf8.DecodeRuneInString(after)
	return before[len(before)-last:] + value + after[:first]
}

// fillMySQLString writes only what reads the same with and without NO_BACKSLASH_ESCAPES and ANSI_QUOTES.
func fillMySQLString(t sqlscan.Token, values []Values) (string, error) {
	quote, body := t.Text[:1], t.Text[1:len(t.Text)-1]
	if !placeholder.MatchString(body) {
		return quote + strings.NewReplacer(`\\`, `\\`, `\`+quote, quote+quote).Replace(body) + quote, nil
	}
	requote := strings.NewReplacer(`\\`, `\\`, `\'`, `''`, `\"`, `"`, quote+quote, strings.ReplaceAll(quote, "'", "''"), `'`, `''`)
	t.Text = "'" + requote.Replace(body) + "'"
	pieces := false
	text, err := fill(t, values, func(before, value, _ string) (string, error) {
		pieces = pieces || strings.ContainsAny(value, "\\\x00\r")
		return mysqlValue.Replace(value), checkBackslash(before)
	})
	if pieces {
		text = "CONCAT(" + text + ")"
	}
	return text, err
}

// CR and NUL are spelled out because Scan, which reads the statement again, changes one and refuses the other.
var mysqlValue = strings.NewReplacer(`'`, `''`, `\`, `', LEFT('\\', 1), '`, "\x00", `', _utf8mb4 X'00', '`, "\r", `', _utf8mb4 X'0D', '`)
