package selection

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) SQL {
	t.Helper()
	parsed, err := ParseSQL(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return parsed
}

func TestOnlyAPlaceholderInCodeIsReplaced(t *testing.T) {
	for text, want := range map[string]string{
		"a AND $CONDITIONS;":                "a AND (x)\n",
		"($CONDITIONS)OR($CONDITIONS)":      "((x))OR((x))\n",
		"'$CONDITIONS' `$CONDITIONS`":       "'$CONDITIONS' `$CONDITIONS`\n",
		"a$CONDITIONS $CONDITIONS2":         "a$CONDITIONS $CONDITIONS2\n",
		"\uFEFFa\r\n-- $CONDITIONS; ) '":    "a\n-- $CONDITIONS; ) '\n",
		"\u3000a = b\u00a0\n\u0085":         " a = b \n \n",
		"SELECT /*+ BKA(t) */ ')' ; # done": "SELECT /*+ BKA(t) */ ')' \n",
	} {
		if got := mustParse(t, text).With("x"); got != want {
			t.Errorf("%q became %q, not %q", text, got, want)
		}
	}
}

func TestSQLThatWouldEscapeItsBracketsIsRefused(t *testing.T) {
	for _, text := range []string{"(a", "a)", "a) OR (b", "a) 'x' OR (b", "a; b", "'a", "a /* b"} {
		if _, err := ParseSQL(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestWhatTheWordsTell(t *testing.T) {
	for _, c := range []struct {
		text, unrepeatable string
		endsInOrder        bool
	}{
		{"SELECT uuid, rand, 'limit' FROM `over` order by 1", "", true},
		{"SELECT uuid () FROM t", "UUID()", false},
		{"SELECT @n := @n + 1 FROM t", "@", false},
		{"SELECT a FROM t ORDER BY a limit 1", "LIMIT", false},
		{"SELECT (SELECT a FROM u LIMIT 1) FROM t ORDER BY a", "LIMIT", true},
		{"SELECT GROUP_CONCAT(a ORDER BY a) FROM t", "", false},
	} {
		parsed := mustParse(t, c.text)
		if parsed.Unrepeatable() != c.unrepeatable || parsed.HasOrderWithoutLimit() != c.endsInOrder {
			t.Errorf("%s: %q, %v", c.text, parsed.Unrepeatable(), parsed.HasOrderWithoutLimit())
		}
	}
}

func TestNamesAreFoundHoweverTheyAreQuoted(t *testing.T) {
	names := mustParse(t, "db.订单 JOIN `a``b` JOIN \"c d\" ON 'e' + 1 + `2`").Names()
	if want := []string{"db", "订单", "JOIN", "a`b", "JOIN", "c d", "ON", "2"}; !slices.Equal(names, want) {
		t.Errorf("%q", names)
	}
}

// checkStaysInBrackets checks that accepted SQL leaves what follows it as code, outside any bracket.
func checkStaysInBrackets(t *testing.T, text string) {
	parsed, err := ParseSQL(text)
	if err != nil || parsed.IsEmpty() {
		return
	}
	whole := mustParse(t, And(parsed.String())+" AND $CONDITIONS ORDER BY a")
	if whole.Placeholders() != 1 || !slices.Equal(whole.outer, []string{"AND", "ORDER", "BY", "A"}) {
		t.Errorf("%q became %q", text, whole.With("…"))
	}
}

func TestRandomSQLStaysInItsBrackets(t *testing.T) {
	pieces := []string{
		"(", ")", "'", `"`, "`", `\`, "-- ", "-", "#", "/*", "*/", "/*+", ";", "\n", "\u00a0", "a", placeholder,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text strings.Builder
		for range random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkStaysInBrackets(t, text.String())
	}
}

func FuzzParseSQL(f *testing.F) {
	f.Add("SELECT (a) FROM `t` WHERE b = ')' AND $CONDITIONS; -- c")
	f.Add("0\u0085")
	f.Fuzz(checkStaysInBrackets)
}
