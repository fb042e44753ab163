package rowkey

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
)

// Regular expressions, in the syntax of Java, which runs them.
const (
	blankPattern = `\A[\x09-\x0D\x1C-\x20\x{1680}` +
		`\x{2000}-\x{2006}\x{2008}-\x{200A}\x{2028}\x{2029}\x{205F}\x{3000}]*\z`
	asciiPattern = `\A[\x00-\x7F]+\z`
)

// hashesLikeJava is true on Hive and false on Spark: 3105 is Java's "ab".hashCode().
const hashesLikeJava = "hash('ab') = 3105"

// BlankSQL returns the HiveQL for [IsBlank] of an expression, which is trusted SQL. NULL is blank.
func BlankSQL(expression string) string {
	return fmt.Sprintf("(coalesce(CAST(%s AS STRING), '') RLIKE %s)", expression, hivesql.Quote(blankPattern))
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

	joined := joinSQL(parts, separator)
	checks := []string{hashesLikeJava, joined + " IS NOT NULL"}
	if len(parts) > 1 {
		firstIsBlank := BlankSQL(expressions[0])
		joined = fmt.Sprintf("if(%s, %s, %s)", firstIsBlank, joinSQL(parts[1:], separator), joined)
		checks = append(checks, separatorChecks(parts, separator, firstIsBlank)...)
	}
	checks = append(checks, joined+" RLIKE "+hivesql.Quote(asciiPattern))

	// assert_true gives NULL if it passes, so the assertion adds nothing to the key.
	assertion := fmt.Sprintf("coalesce(CAST(assert_true(%s) AS STRING), '')", strings.Join(checks, " AND "))
	bucket := fmt.Sprintf("lpad(CAST(abs(CAST(hash(%s) AS BIGINT)) %% %d AS STRING), %d, '0')",
		joined, s.buckets, bucketDigits)
	return fmt.Sprintf("concat(%s, %s, %s, %s)", assertion, bucket, separator, joined), nil
}

func joinSQL(parts []string, separator string) string {
	return "concat(" + strings.Join(parts, ", "+separator+", ") + ")"
}

// separatorChecks returns a condition for each of several parts: that it holds the separator only where Key allows.
func separatorChecks(parts []string, separator, firstIsBlank string) []string {
	checks := make([]string, len(parts))
	for i, part := range parts {
		check := fmt.Sprintf("instr(%s, %s) = 0", part, separator)
		switch i {
		case 0:
			check += " OR " + firstIsBlank
		case len(parts) - 1:
			check += " OR NOT " + firstIsBlank
		}
		checks[i] = "(" + check + ")"
	}
	return checks
}
