//go:build integration

package rowkey_test

import (
	"encoding/base64"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/rowkey"
)

func TestJavaMakesTheSameKeys(t *testing.T) {
	texts := sample.Strings(12, 100000)
	for r := range rune(0x3100) { // every character that may be white space, as a first part
		if r != 0x180e { // which stopped being one after Java 8
			texts = append(texts, string(r))
		}
	}

	encode := base64.StdEncoding.EncodeToString
	var in, want strings.Builder
	for i := range len(texts) - 1 {
		if key, err := fiftyBuckets.Key(texts[i], texts[i+1]); err == nil {
			fmt.Fprintf(&in, "%s,%s\n", encode([]byte(texts[i])), encode([]byte(texts[i+1])))
			fmt.Fprintln(&want, encode(key))
		}
	}

	argv := live.Java(t, "", "testdata/Keys.java")
	java := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	java.Stdin = strings.NewReader(in.String())
	got, err := java.Output()
	if err != nil || string(got) != want.String() || strings.Count(want.String(), "\n") < 100000 {
		t.Errorf("Java's %d bytes differ from our %d: %v", len(got), want.Len(), err)
	}
}

func TestHiveMakesTheSameKeyOrFails(t *testing.T) {
	hive := live.NewHive(t)
	expression, err := fiftyBuckets.SQL("a", "b")
	live.Must(t, err)
	query := func(pairs ...string) string {
		return fmt.Sprintf("SELECT %s, %s FROM (SELECT stack(%d, %s) AS (a, b)) t",
			expression, rowkey.BlankSQL("a"), len(pairs), strings.Join(pairs, ", "))
	}

	var pairs, want []string
	texts := append([]string{"app01", "86f2a000f288f7b2", "\u3000\u2028", "dev1"}, sample.Strings(13, 1500)...)
	for i := range len(texts) - 1 {
		key, err := fiftyBuckets.Key(texts[i], texts[i+1])
		if err != nil {
			continue
		}
		isASCII := utf8.RuneCount(key) == len(key)
		spoiledByHive := strings.Contains(string(key), "\x0012") // see hivesql.Quote
		if isASCII && !spoiledByHive {
			pairs = append(pairs, hivesql.Quote(texts[i])+", "+hivesql.Quote(texts[i+1]))
			want = append(want, fmt.Sprintf("%s,%v", key, rowkey.IsBlank(texts[i])))
		}
	}

	failing := []string{"'应用', 'a'", "'a|b', 'c'", "' ', 'a|b'", "CAST(NULL AS STRING), 'a'", "'', ''"}
	if live.Server(stack.Hive) == stack.Spark {
		failing = append(failing, "'a', 'b'")
	} else {
		var got []string
		for _, row := range hive.Rows(query(pairs...)) {
			got = append(got, fmt.Sprintf("%v,%v", row[0], row[1]))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}

	for _, pair := range failing {
		rows, err := hive.QueryAll(t.Context(), query(pair))
		if !isFailedAssertion(err) {
			t.Errorf("%s gave %v, %v", pair, rows, err)
		}
	}
}

// isFailedAssertion reports whether err comes from assert_true, which servers word in two ways.
func isFailedAssertion(err error) bool {
	if err == nil {
		return false
	}
	return strings.Contains(err.Error(), "ASSERT_TRUE") || strings.Contains(err.Error(), "is not true")
}
