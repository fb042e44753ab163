package rowkey

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
)

// BlankSQL returns the HiveQL for [IsBlank] of an expression, which is trusted SQL. NULL is blank.
func BlankSQL(expression string) string {
	const blank = `\A[\x09-\x0D\x1C-\x20\x{1680}\x{2000}-\x{2006}\x{2008}-\x{200A}\x{2028}\x{2029}\x{205F}\x{3000}]*\z`
	return fmt.Sprintf("(coalesce(CAST(%s AS STRING), '') RLIKE %s)", expression, hivesql.Quote(blank))
}

// SQL returns the HiveQL for [Salter.Key] of some expressions, which are trusted SQL.
//
// Hive's hash equals Java's only for ASCII, and Spark's never does. So the expression fails its query, with
// "ASSERT_TRUE(): assertion failed", on a part that is NULL or not ASCII, on Spark, and wherever Key would fail.
func (s *Salter) SQL(expressions ...string) (string, error) {
	if len(expressions) == 0 {
		return "", errors.New("rowkey: a key needs a part")
	}
	separator := hivesql.Quote(s.separator)
	parts := make([]string, len(expressions))
	for i, e := range expressions {
		parts[i] = "CAST(" + e + " AS STRING)"
	}
	join := func(parts []string) string { return "concat(" + strings.Join(parts, ", "+separator+", ") + ")" }
	body, checks := join(parts), []string{"hash('ab') = 3105", join(parts) + " IS NOT NULL"}
	if last := len(parts) - 1; last > 0 {
		blank := BlankSQL(expressions[0])
		body = fmt.Sprintf("if(%s, %s, %s)", blank, join(parts[1:]), body)
		for i, part := range parts {
			checks = append(checks, fmt.Sprintf("(instr(%s, %s) = 0%s)", part, separator, map[int]string{0: " OR " + blank, last: " OR NOT " + blank}[i]))
		}
	}
	checks = append(checks, body+" RLIKE "+hivesql.Quote(`\A[\x00-\x7F]+\z`))
	return fmt.Sprintf("concat(coalesce(CAST(assert_true(%s) AS STRING), ''), lpad(CAST(abs(CAST(hash(%s) AS BIGINT)) %% %d AS STRING), 3, '0'), %s, %[2]s)",
		strings.Join(checks, " AND "), body, s.buckets, separator), nil
}
