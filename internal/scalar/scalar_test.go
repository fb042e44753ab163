package scalar

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestNumbersAreNormalisedAndRounded(t *testing.T) {
	for _, c := range []struct{ text, plain, rounded string }{
		{"007", "7", "7"},
		{"-0.000", "0", "0"},
		{"+.5", "0.5", "0.5"},
		{"1.0E7", "10000000", "10000000"},
		{"-99.995", "-99.995", "-100"},
		{"1239e-3", "1.239", "1.24"},
		{"-4e-3", "-0.004", "0"},
		{" 5. ", "5", "5"},
	} {
		n, ok := ParseNumber(c.text)
		if !ok || n.String() != c.plain || n.Round(2).String() != c.rounded {
			t.Errorf("%q: got %v, %v, %v; want %s, %s", c.text, ok, n, n.Round(2), c.plain, c.rounded)
		}
	}

	for _, text := range []string{"", "-", ".", "1e", "1e99999", "0x10", "1,5", "1_0", "NaN", "--1", "1 2"} {
		if n, ok := ParseNumber(text); ok {
			t.Errorf("%q was read as %v", text, n)
		}
	}
}

func TestFloatKnowsWhenDigitsAreLost(t *testing.T) {
	for _, c := range []struct {
		text  string
		bits  int
		exact bool
	}{
		{"0.1", 32, true},
		{"16777216", 32, true},
		{"16777217", 32, false},
		{"0.10000000149011612", 32, true},
		{"9007199254740993", 64, false},
		{"9.999999999999999E22", 64, true},
		{"1e400", 64, false},
		{"1e-400", 64, false},
	} {
		n, _ := ParseNumber(c.text)
		if _, exact := n.Float(c.bits); exact != c.exact {
			t.Errorf("%s in %d bits: exact is %v", c.text, c.bits, exact)
		}
	}
}

func TestFloatTextReadsBack(t *testing.T) {
	for f, want := range map[float64]string{
		2:            "2.0",
		1e7:          "1.0E7",
		-1.5e-4:      "-1.5E-4",
		0.001:        "0.001",
		math.Inf(-1): "-Infinity",
	} {
		if got := string(AppendFloat(nil, f, 64)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}

	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		f := math.Float64frombits(random.Uint64())
		text := string(AppendFloat(nil, f, 64))
		back, err := strconv.ParseFloat(text, 64)
		if err != nil || (back != f && !math.IsNaN(f)) {
			t.Fatalf("%v became %s", f, text)
		}
	}
}

func TestTimesInEverySpellingThatIsFreeOfDoubt(t *testing.T) {
	for text, want := range map[string]string{
		"2014-12-01":              "2014-12-01 00:00:00",
		"2014-12-01 ":             "2014-12-01 00:00:00",
		"2014/12/1 8:30":          "2014-12-01 08:30:00",
		"20141201":                "2014-12-01 00:00:00",
		"2014-12-01T08:30:05.120": "2014-12-01 08:30:05.12",

		// These are refused.
		"01/12/2014":                "",
		"2014-02-30":                "",
		"0000-00-00":                "",
		"2014-12-01 24:00:00":       "",
		"2014-12-01T08:30:05Z":      "",
		"2014-12-01 08:30:05+08:00": "",
		"2014-12-01T":               "",
		"2014-12-01 -0:00":          "",
	} {
		parsed, ok := ParseTime(text)
		got := parsed.Format(TimestampLayout)
		wantOK := want != ""
		if ok != wantOK || (ok && got != want) {
			t.Errorf("%q: got %s, %v; want %q", text, got, ok, want)
		}
	}
}

func FuzzParseNumber(f *testing.F) {
	f.Add("-12.50e-1")
	f.Fuzz(func(t *testing.T, text string) {
		n, ok := ParseNumber(text)
		if !ok {
			return
		}
		want, valid := new(big.Rat).SetString(text)
		got, _ := new(big.Rat).SetString(n.String())
		if valid && got.Cmp(want) != 0 {
			t.Errorf("%q became %v", text, n)
		}
	})
}

func FuzzParseTime(f *testing.F) {
	f.Add("2014-12-01 08:30:05.5")
	f.Fuzz(func(t *testing.T, text string) {
		first, ok := ParseTime(text)
		if !ok {
			return
		}
		again, _ := ParseTime(first.Format(TimestampLayout))
		if !again.Equal(first) {
			t.Errorf("%q: %v, then %v", text, first, again)
		}
	})
}
