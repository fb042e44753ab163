// Package sample makes seeded data for tests and benchmarks.
package sample

import (
	"math/rand/v2"
	"strings"
)

// Each piece means something to one of the formats or languages that we write.
var pieces = []string{
	"'", `"`, "`", `\`, `\N`, `\n`, `\u0041`, `\001`, "$", "${env:HOME}", "{", "}", "{$v}", ";", "--", "-", "/*", "*/", "#", "%", "%41", "_",
	"\n", "\r", "\r\n", "\t", "\x00", "\x01", "\x02", "\x03", "\x1a", "\x7f", " ", "|", ",", ":", "=", "/", "?",
	"null", "NULL", "a", "N", "n", "r", "0", "12", ".", "é", "数量", "😀", "\u2028", "\u3000", "\uFEFF",
}

// Strings returns n awkward UTF-8 strings, the same ones for the same seed.
func Strings(seed uint64, n int) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	all := make([]string, n)
	for i := range all {
		var b strings.Builder
		for range random.IntN(7) {
			if random.IntN(10) == 0 {
				b.WriteRune(random.Int32N(0x11000)) // a surrogate becomes U+FFFD
			} else {
				b.WriteString(pieces[random.IntN(len(pieces))])
			}
		}
		all[i] = b.String()
	}
	return all
}
