package rowkey_test

import (
	"bytes"
	"fmt"
	"log"
	"slices"
	"testing"

	"github.com/hivebridge/hivebridge/internal/dev/sample"
	"github.com/hivebridge/hivebridge/rowkey"
)

// fiftyBuckets is the salter of most tests.
var fiftyBuckets, _ = rowkey.New(50, nil)

func Example() {
	salter, err := rowkey.New(50, nil)
	if err != nil {
		log.Fatal(err)
	}
	key, _ := salter.Key("app01", "dev1")
	fmt.Printf("%s\n", key)
	fmt.Println(salter.Parse(key, 2))
	fmt.Printf("%s %s\n", salter.SplitKeys()[:2], salter.Ranges("app01|")[4])
	// Output:
	// 004|app01|dev1
	// 4 [app01 dev1] <nil>
	// [001 002] {004|app01| 004|app01}}
}

func TestKeysMatchThoseMadeInJava(t *testing.T) {
	for want, parts := range map[string][]string{
		"018|dev1":                   {" \u3000", "dev1"},
		"039|null|dev1":              {"null", "dev1"},
		"016|应用|设备1":                 {"应用", "设备1"},
		"011|app01|😀":                {"app01", "😀"},
		"048|app01|86f2a000f288f7b2": {"app01", "86f2a000f288f7b2"},
	} {
		if got, err := fiftyBuckets.Key(parts...); string(got) != want {
			t.Errorf("%q gave %q, %v", parts, got, err)
		}
	}

	for _, parts := range [][]string{nil, {""}, {"a|b", "c"}, {"", "a|b"}, {"a", "\xff"}} {
		if got, err := fiftyBuckets.Key(parts...); err == nil {
			t.Errorf("%q gave %q", parts, got)
		}
	}
}

func TestAppendDoesNotAllocate(t *testing.T) {
	buffer := make([]byte, 0, 64)
	n := testing.AllocsPerRun(100, func() { _, _ = fiftyBuckets.Append(buffer, "应用", "dev1") })
	if n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// checkKey checks that a key, unless it is refused, parses and lies in its own region and scan range.
func checkKey(t *testing.T, first, second string) {
	key, err := fiftyBuckets.Key(first, second)
	if err != nil {
		return
	}

	prefix := first + "|"
	if rowkey.IsBlank(first) {
		first = ""
		prefix = second
	}
	bucket, parts, err := fiftyBuckets.Parse(key, 2)
	if !slices.Equal(parts, []string{first, second}) {
		t.Fatalf("%q parses as %q, %v", key, parts, err)
	}

	region, _ := slices.BinarySearchFunc(fiftyBuckets.SplitKeys(), key, bytes.Compare)
	r := fiftyBuckets.Ranges(prefix)[bucket]
	inRange := bytes.Compare(key, r.Start) >= 0 && bytes.Compare(key, r.Stop) < 0
	if region != bucket || !inRange {
		t.Fatalf("%q lies in region %d, or outside %q", key, region, r)
	}

	key[2] ^= 1 // change the last digit of the bucket
	if _, _, err := fiftyBuckets.Parse(key, 2); err == nil {
		t.Fatalf("%q passes, with a wrong bucket", key)
	}
}

func TestAKeyInTheWrongBucketIsToldItsOwn(t *testing.T) {
	const want = `"005|app01|dev1" is not a key of 2 parts in 50 buckets: its parts belong in bucket 004`
	if _, _, err := fiftyBuckets.Parse([]byte("005|app01|dev1"), 2); fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}

func TestRandomKeysParseAndLieInTheirRanges(t *testing.T) {
	texts := sample.Strings(11, 2001)
	for i := range 2000 {
		checkKey(t, texts[i], texts[i+1])
	}
}

func FuzzKey(f *testing.F) {
	f.Add("app01", "a|b")
	f.Fuzz(checkKey)
}
