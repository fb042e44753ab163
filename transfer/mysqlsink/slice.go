package mysqlsink

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// Slice is the part of a table that [Replace] deletes.
type Slice struct {
	predicate, statement string
	args                 []any
}

// Where is the rows for which a predicate holds, with ? for each argument as in database/sql.
// New rows outside it fail the run, since a rerun would double them.
func Where(predicate string, args ...any) Slice { return Slice{predicate: predicate, args: args} }

// All is the whole table.
func All() Slice { return Slice{predicate: everything} }

const everything = "TRUE"

// Delete is whatever a DELETE statement deletes. New rows outside it are allowed, and at most logged.
// A TRUNCATE is run as a DELETE, which can be undone.
func Delete(statement string, args ...any) Slice { return Slice{statement: statement, args: args} }

var (
	truncate = regexp.MustCompile(`(?is)^truncate\b\s*(?:table\b)?(.*)$`)
	deletion = regexp.MustCompile(`(?i)^delete\b`)
	// The forms whose table and predicate can be told.
	plainDeletion = regexp.MustCompile(`(?is)^delete\s+from\s+(` + sqlscan.NamePattern + `(?:\.` + sqlscan.NamePattern + `)?)\s*(\bwhere\b.*)?$`)
	limited       = regexp.MustCompile(`(?i)\b(?:limit|order|returning)\b`)
)

// sql returns the DELETE, and the query that counts the slice if new rows are to be checked.
func (s Slice) sql(table string) (remove, count string, err error) {
	text, err := oneStatement(s.predicate + s.statement)
	switch m := truncate.FindStringSubmatch(text); {
	case err != nil:
		return "", "", err
	case text == "":
		return "", "", errors.New("the slice to replace is empty: give mysqlsink.Where, Delete or All")
	case s.predicate == everything:
		return "DELETE FROM " + table, "", nil
	case s.predicate != "":
		from := " FROM " + table + " WHERE (" + text + ")"
		return "DELETE" + from, "SELECT COUNT(*)" + from, nil
	case m != nil:
		database, name, err := sqlscan.Table(m[1])
		return "DELETE FROM " + sqlscan.Backtick(database, name), "", err
	case deletion.MatchString(text):
		return text, "", nil
	}
	return "", "", fmt.Errorf("%.60q is neither DELETE nor TRUNCATE", text)
}

// oneStatement drops comments and a last semicolon.
func oneStatement(text string) (string, error) {
	tokens, err := sqlscan.Scan(text, sqlscan.MySQL)
	var b strings.Builder
	ended := false
	for _, t := range tokens {
		switch {
		case t.Kind == sqlscan.End:
			ended = true
		case t.Kind == sqlscan.Comment && !strings.HasPrefix(t.Text, "/*!"): // the server runs those
			b.WriteByte(' ')
		case ended && strings.TrimSpace(t.Text) != "":
			return "", fmt.Errorf("%.60q is more than one statement", text)
		default:
			b.WriteString(t.Text)
		}
	}
	return strings.TrimSpace(b.String()), err
}
