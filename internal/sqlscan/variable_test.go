package sqlscan_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

func TestVariablesAreFoundAsHiveFindsThem(t *testing.T) {
	for text, want := range map[string][]string{
		`'${a}${hivevar:b}' \${c}`: {"a", "hivevar:b", "c"},
		`${log_${month}}`:          {"month"},
		`$${a}}`:                   {"a"},
		"${a\tb} ${{日}":            {"a\tb", "{日"},
		`${} ${a b} {$a} ${$a} ${`: nil,
	} {
		var got []string
		for v := range sqlscan.Variables(text) {
			got = append(got, v.Name)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s\n%s", text, diff)
		}
	}
}

// variableSyntax says in another way what a variable is.
var variableSyntax = regexp.MustCompile(`\$\{([^}$ ]+)\}`)

func checkVariables(t *testing.T, text string) {
	var want []sqlscan.Variable
	for _, match := range variableSyntax.FindAllStringSubmatchIndex(text, -1) {
		want = append(want, sqlscan.Variable{Name: text[match[2]:match[3]], Start: match[0], End: match[1]})
	}
	if diff := cmp.Diff(want, slices.Collect(sqlscan.Variables(text))); diff != "" {
		t.Fatalf("%q\n%s", text, diff)
	}
}

func TestVariablesOfRandomTexts(t *testing.T) {
	pieces := []string{"$", "{", "}", "${", " ", "a", "env:", "\n", "'", "日", "\xff"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var text strings.Builder
		for range random.IntN(14) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkVariables(t, text.String())
	}
}

func FuzzVariables(f *testing.F) {
	f.Add("select '${a_${b}}', ${hiveconf:c}, ${d e}, $${}")
	f.Fuzz(checkVariables)
}
