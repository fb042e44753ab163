package hivesql

import (
	"errors"
	"iter"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hivebridge/hivebridge/internal/scalar"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// Typed are values that are always data. A bare placeholder becomes a literal of the value's type, so input from
// outside can never stand for a column, as one of [Params] can. One in a string or a command gets the value's text.
// One in backticks, or joined to a word, is an error.
type Typed map[string]Literal

func (t Typed) lookup(name string) (value, bool) {
	literal, ok := t[name]
	return value{text: strings.Join(literal.items, ", "), literal: &literal}, ok
}

func (t Typed) names() iter.Seq[string] { return maps.Keys(t) }

// Literal is a value of [Typed].
type Literal struct {
	kind   literalKind
	items  []string
	isList bool
}

type literalKind int

const (
	stringLiteral literalKind = iota
	numberLiteral
	dateLiteral
	timestampLiteral
)

// String returns a string.
func String(text string) Literal { return Literal{kind: stringLiteral, items: []string{text}} }

// Strings returns a list of strings, for IN ({$name}). An empty list is an error when it is rendered.
func Strings(texts ...string) Literal {
	return Literal{kind: stringLiteral, items: texts, isList: true}
}

// Int returns an integer.
func Int(n int64) Literal { return Number(strconv.FormatInt(n, 10)) }

// Ints is [Strings] for integers.
func Ints(numbers ...int64) Literal {
	list := Literal{kind: numberLiteral, isList: true}
	for _, n := range numbers {
		list.items = append(list.items, strconv.FormatInt(n, 10))
	}
	return list
}

// Number returns a number such as "12.50", with all of its digits. Any other text is an error when it is rendered.
func Number(text string) Literal { return Literal{kind: numberLiteral, items: []string{text}} }

// Date returns the day that t has in its own zone.
func Date(t time.Time) Literal {
	return Literal{kind: dateLiteral, items: []string{t.Format(scalar.DateLayout)}}
}

// Timestamp returns the wall-clock time that t has in its own zone.
func Timestamp(t time.Time) Literal {
	return Literal{kind: timestampLiteral, items: []string{t.Format(scalar.TimestampLayout)}}
}

var (
	oneNumber = regexp.MustCompile(`^` + numberPattern + `$`)
	// wordEnd and wordStart match what a literal would join with.
	wordEnd   = regexp.MustCompile(`[\pL\pN_.@$']$`)
	wordStart = regexp.MustCompile(`^[\pL\pN_.{]`)
)

// check refuses a literal that cannot stand in that kind of token. Its error completes a sentence about the value.
func (l *Literal) check(place sqlscan.Kind) error {
	switch {
	case len(l.items) == 0:
		return errors.New("is an empty list, for which SQL has no form")
	case l.kind == numberLiteral && !l.isList && !oneNumber.MatchString(l.items[0]):
		return errors.New("is not a number")
	case place == sqlscan.Name:
		return errors.New("is typed, and so cannot be a name")
	case l.isList && place != sqlscan.Code:
		return errors.New("is a list, whose placeholder must be bare, as in IN ({$name})")
	}
	return nil
}

// encodeInCode writes the literal as SQL.
func (l *Literal) encodeInCode(dialect sqlscan.Dialect, before, after string) (string, error) {
	const longestRune = 4
	if wordEnd.MatchString(before[max(0, len(before)-longestRune):]) || wordStart.MatchString(after) {
		return "", errors.New("is typed, and so cannot be part of a word")
	}

	terms := make([]string, len(l.items))
	for i, item := range l.items {
		switch l.kind {
		case numberLiteral:
			terms[i] = item
		case dateLiteral:
			terms[i] = "DATE '" + item + "'"
		case timestampLiteral:
			terms[i] = "TIMESTAMP '" + item + "'"
		case stringLiteral:
			quoted, err := quoteString(item, dialect)
			if err != nil {
				return "", err
			}
			terms[i] = quoted
		}
	}
	return apartFromDash(before, strings.Join(terms, ", ")), nil
}

func quoteString(text string, dialect sqlscan.Dialect) (string, error) {
	if dialect == sqlscan.Hive {
		escaped, err := encodeInHiveString("'", text, "'")
		return "'" + escaped + "'", err
	}
	quoted := "'" + mysqlEscapes.Replace(text) + "'"
	if strings.ContainsAny(text, needConcat) {
		quoted = "CONCAT(" + quoted + ")"
	}
	return quoted, nil
}
