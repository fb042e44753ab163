package hivesql

import (
	"errors"
	"fmt"
	"strings"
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
	return fillTokens(tokens, dialect, values)
}

func fillTokens(tokens []sqlscan.Token, dialect sqlscan.Dialect, values []Values) (string, error) {
	var out strings.Builder
	for _, t := range tokens {
		text, err := fillToken(t, dialect, values)
		if err != nil {
			return "", err
		}
		out.WriteString(text)
	}
	return out.String(), nil
}

func fillToken(t sqlscan.Token, dialect sqlscan.Dialect, values []Values) (string, error) {
	switch t.Kind {
	case sqlscan.String:
		if dialect == sqlscan.MySQL {
			return fillMySQLString(t, values)
		}
		return fill(t, dialect, values, encodeInHiveString)
	case sqlscan.Name:
		return fill(t, dialect, values, encodeInName)
	case sqlscan.Command:
		return fill(t, dialect, values, encodeInCommand)
	case sqlscan.Code:
		return fill(t, dialect, values, encodeInCode)
	default:
		return t.Text, nil
	}
}

// fill replaces the placeholders of one token. Values that are not Raw go through encode.
func fill(t sqlscan.Token, dialect sqlscan.Dialect, values []Values, encode encoder) (string, error) {
	var out strings.Builder
	copied := 0 // how much of t.Text is in out
	for _, match := range placeholder.FindAllStringSubmatchIndex(t.Text, -1) {
		start, end := match[0], match[1]
		name := t.Text[match[2]:match[3]]
		out.WriteString(t.Text[copied:start])

		v, _ := lookup(values, name) // checkMissing has found them all
		text, err := v.encode(t.Kind, dialect, encode, out.String(), t.Text[end:])
		if err != nil {
			line := t.Line + strings.Count(t.Text[:start], "\n")
			return "", fmt.Errorf("line %d: the value of {$%s}, %.80q, %w", line, name, v.text, err)
		}

		out.WriteString(text)
		copied = end
	}
	return out.String() + t.Text[copied:], nil
}

// encode returns the value as it is written between before and after, in that kind of token.
func (v value) encode(
	place sqlscan.Kind, dialect sqlscan.Dialect, asText encoder, before, after string,
) (string, error) {
	if !utf8.ValidString(v.text) {
		return "", errors.New("is not UTF-8")
	}
	if v.raw {
		return v.text, nil
	}
	if v.literal != nil {
		if err := v.literal.check(place); err != nil {
			return "", err
		}
		if place == sqlscan.Code {
			return v.literal.encodeInCode(dialect, before, after)
		}
	}
	return asText(before, v.text, after)
}
