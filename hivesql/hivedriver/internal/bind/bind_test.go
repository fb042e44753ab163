package bind

import (
	"database/sql"
	"database/sql/driver"
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
)

func fill(query string, args ...any) (string, error) {
	var values []driver.NamedValue
	for _, arg := range args {
		named, ok := arg.(sql.NamedArg)
		if !ok {
			named.Value = arg
		}
		values = append(values, driver.NamedValue{Name: named.Name, Value: named.Value})
	}
	return Fill(query, values)
}

func TestOnlyPlaceholdersInCodeAreFilled(t *testing.T) {
	one := []any{1}
	id := []any{sql.Named("id", 1)}
	for _, c := range []struct {
		query string
		args  []any
		want  string
	}{
		{"SELECT ?,(?)", []any{1, 2}, "SELECT 1,(2)"},
		{`SELECT '?', "?", 'it\'s ?', ?`, one, `SELECT '?', "?", 'it\'s ?', 1`},
		{"SELECT `a?`, ?", one, "SELECT `a?`, 1"},
		{"-- why?\r\nSELECT /* ? /* ? */ ? */ ?", one, "-- why?\nSELECT /* ? /* ? */ ? */ 1"},
		{"# why?\nSELECT ?", one, "# why?\nSELECT 1"},
		{"SELECT /*+ ? 'a' ? */ ?", one, "SELECT /*+ ? 'a' ? */ 1"},
		{"SELECT ${a?}, '{$x}', ?", one, "SELECT ${a?}, '{$x}', 1"},
		{"\uFEFFSELECT ?;", one, "SELECT 1 ;"},
		{"SELECT 5-?", []any{-1}, "SELECT 5- -1"},
		{"SELECT 1.?e3 LIMIT?", []any{2, 3}, "SELECT 1. 2 e3 LIMIT 3"},
		{"dfs -ls /a?", nil, "dfs -ls /a?"},

		{"SELECT :id, @id, a=:id", id, "SELECT 1, 1, a= 1"},
		{"SELECT ':id', `@id`, :id -- :x", id, "SELECT ':id', `@id`, 1 -- :x"},
		{"SELECT ${hivevar:x}, :id", id, "SELECT ${hivevar:x}, 1"},
		{"CAST(:id AS struct<a:int,`b`:id>)", id, "CAST(1 AS struct<a:int,`b`:id>)"},
		{"CAST(? AS struct<a :int>)", one, "CAST(1 AS struct<a :int>)"},
		{"SELECT :id2, :id", []any{sql.Named("id", 1), sql.Named("id2", 2)}, "SELECT 2, 1"},
		{"SELECT ?, ?", []any{"?", ":id"}, "SELECT '?', ':id'"},
	} {
		got, err := fill(c.query, c.args...)
		if got != c.want || err != nil {
			t.Errorf("%q gave %q, %v", c.query, got, err)
		}
	}
}

// cents is a decimal that describes itself to database/sql.
type cents byte

func (c cents) Decompose([]byte) (form byte, negative bool, coefficient []byte, exponent int32) {
	return 0, true, []byte{byte(c)}, -2
}

// shopspringDecimal has the methods of the decimal in github.com/shopspring/decimal.
type shopspringDecimal struct{}

func (shopspringDecimal) Coefficient() *big.Int        { return big.NewInt(1999) }
func (shopspringDecimal) Exponent() int32              { return -2 }
func (shopspringDecimal) Value() (driver.Value, error) { return "19.99", nil }

// apdDecimal has the methods of the decimal in github.com/cockroachdb/apd, with their kinds of receiver.
type apdDecimal struct{ cents cents }

func (apdDecimal) Value() (driver.Value, error) { return "-1.25", nil }

func (d *apdDecimal) Decompose([]byte) (form byte, negative bool, coefficient []byte, exponent int32) {
	return d.cents.Decompose(nil)
}

func TestEachTypeHasItsLiteral(t *testing.T) {
	type status string
	for _, c := range []struct {
		arg  any
		want string
	}{
		{nil, "NULL"},
		{(*int)(nil), "NULL"},
		{(*transfer.Value)(nil), "NULL"},
		{(*sql.NullString)(nil), "NULL"},
		{[]byte(nil), "NULL"},
		{sql.NullInt64{}, "NULL"},
		{sql.Null[string]{V: "a", Valid: true}, "'a'"},
		{true, "true"},
		{new(int8(-3)), "-3"},
		{int64(math.MinInt64), "CAST('-9223372036854775808' AS BIGINT)"},
		{uint64(7), "7"},
		{uint64(math.MaxUint64), "18446744073709551615BD"},
		{new(uint64(math.MaxUint64)), "18446744073709551615BD"},
		{uint(math.MaxUint), "18446744073709551615BD"},
		{1.5, "1.5E+00"},
		{math.NaN(), "CAST('NaN' AS DOUBLE)"},
		{math.Inf(-1), "CAST('-Infinity' AS DOUBLE)"},
		{status("it's ${x}"), `'it\'s \044{x}'`},
		{[]byte{0, 0xff}, "unhex('00FF')"},
		{[]byte{}, "unhex('')"},
		{time.Date(2024, 1, 2, 3, 4, 5, 6, time.FixedZone("", 3600)), "TIMESTAMP '2024-01-02 03:04:05.000000006'"},
		{transfer.Decimal("-1.25e1"), "-12.5BD"},
		{transfer.Date("2024/1/2"), "DATE '2024-01-02'"},
		{transfer.Timestamp("2024-01-02T03:04"), "TIMESTAMP '2024-01-02 03:04:00'"},
		{transfer.Int(4), "4"},
		{cents(125), "-1.25BD"},
		{shopspringDecimal{}, "19.99BD"},
		{&shopspringDecimal{}, "19.99BD"},
		{sql.Null[shopspringDecimal]{Valid: true}, "19.99BD"},
		{sql.Null[shopspringDecimal]{}, "NULL"},
		{apdDecimal{cents: 125}, "-1.25BD"},
		{&apdDecimal{cents: 125}, "-1.25BD"},
		{(*apdDecimal)(nil), "NULL"},
		{hivesql.Strings("a", "b"), "'a', 'b'"},
	} {
		got, err := fill("?", c.arg)
		if got != c.want || err != nil {
			t.Errorf("%#v gave %q, %v", c.arg, got, err)
		}
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	a := sql.Named("a", 1)
	for _, c := range []struct {
		query string
		args  []any
		want  string
	}{
		{"SELECT ?, ?", []any{1}, "has 2 ? placeholders for 1 argument"},
		{"SELECT ?", nil, "has 1 ? placeholder for 0 arguments"},
		{"SELECT '?'", []any{1}, "must stand outside quotes"},
		{"SELECT :a", []any{1}, "needs sql.Named"},
		{"SET x=?", []any{1}, "hivesql.Render"},
		{"dfs?", []any{"-ls"}, "hivesql.Render"},
		{"add@a", []any{a}, "hivesql.Render"},
		{"SELECT :a, ?", []any{a}, "not both"},
		{"SELECT :a", []any{a, 2}, "not both"},
		{"SELECT :a, @b", []any{a}, "no argument is named b"},
		{"SELECT :a", []any{a, sql.Named("b", 2)}, "no placeholder :b"},
		{"SELECT :a", []any{a, a}, "two arguments are named a"},
		{"SELECT ?, 'open", []any{1}, "a string is left open"},
		{"SELECT :a", []any{sql.Named("a", "secret\xff")}, "argument a is not UTF-8"},
		{"SELECT ?", []any{"secret\x0012"}, "argument 1 holds NUL"},
		{"SELECT ?", []any{[]int{1}}, "unsupported type []int"},
		{"SELECT ?", []any{hivesql.Strings()}, "empty list"},
		{"SELECT ?", []any{transfer.Decimal("1 OR secret")}, "is not a number"},
		{"SELECT ?", []any{transfer.Decimal("1e38")}, "38 digits"},
		{"SELECT ?", []any{transfer.Date("secret")}, "is not a date"},
		{"SELECT ?", []any{transfer.Date("2024-01-02 03:04")}, "time of day"},
		{"SELECT ?", []any{time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)}, "outside Hive's years"},
	} {
		_, err := fill(c.query, c.args...)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q with %v gave %v", c.query, c.args, err)
		}
	}
}

// quotedParts returns the strings, names and comments of a statement, and its semicolons.
func quotedParts(t *testing.T, statement string) []string {
	tokens, err := sqlscan.Scan(statement, sqlscan.Hive)
	if err != nil {
		t.Fatalf("%q: %v", statement, err)
	}
	var parts []string
	for _, token := range tokens {
		if token.Kind != sqlscan.Code {
			parts = append(parts, token.Text)
		}
	}
	return parts
}

// checkStaysAValue binds a text wherever the query takes one. It must add one string each time, and nothing else.
func checkStaysAValue(t *testing.T, query, value string) {
	query = "SELECT " + query
	parsed, err := parse(query, false)
	if err != nil {
		return
	}
	var values, markers []any
	for range parsed.placeholders {
		values = append(values, value)
		markers = append(markers, "marker")
	}
	got, err := fill(query, values...)
	if err != nil || strings.Contains(query, "marker") {
		return
	}
	marked, _ := fill(query, markers...)

	want := quotedParts(t, marked)
	found := 0
	for i, part := range want {
		if part == "'marker'" {
			want[i] = hivesql.Quote(value)
			found++
		}
	}
	if diff := cmp.Diff(want, quotedParts(t, got)); diff != "" || found != len(values) {
		t.Errorf("%q with %q has %d values:\n%s", query, value, found, diff)
	}
	if strings.Count(got, "${") != strings.Count(query, "${") {
		t.Errorf("%q with %q gained a variable", query, value)
	}
}

func TestAStringStaysAValue(t *testing.T) {
	for _, value := range sample.Strings(17, 500) {
		checkStaysAValue(t, "$?, 'a'?-?--?\n`?`/*+?*/?", value)
	}
}

func FuzzAStringStaysAValue(f *testing.F) {
	f.Add("?, '?' -- ?", "it's ${x}")
	f.Add("/*+ ? */ ${?} $?", `*/ \`)
	f.Add(";Add?", "0")
	f.Fuzz(checkStaysAValue)
}
