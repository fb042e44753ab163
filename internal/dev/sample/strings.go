// Package sample makes seeded data for tests and benchmarks.
package sample

import (
	"math/rand/v2"
	"strings"
)

// Each piece means something to one of the formats or languages that we write.
var pieces = []string{
	// Quotes and escapes.
	"'", `"`, "`", `\`, `\N`, `\n`, `\u0041`, `\001`,
	// Variables.
	"$", "${env:HOME}", "{", "}", "{$v}",
	// The end of a statement, comments and wildcards.
	";", "--", "-", "/*", "*/", "#", "%", "%41", "_",
	// Control characters.
	"\n", "\r", "\r\n", "\t", "\x00", "\x01", "\x02", "\x03", "\x1a", "\x7f",
	// Separators.
	" ", "|", ",", ":", "=", "/", "?",
	// Text that can pass for NULL, the end of an escape, or a number.
	"null", "NULL", "a", "N", "n", "r", "0", "12", ".",
	// Beyond ASCII.
	"é", "数量", "😀", "\u2028", "\u3000", "\uFEFF",
}

// Strings returns n awkward UTF-8 strings, the same ones for the same seed.
func Strings(seed uint64, n int) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	all := make([]string, n)
	for i := range all {
		all[i] = awkwardString(random)
	}
	return all
}

// awkwardString joins a few parts. One part in ten is a random character, and the rest are pieces.
func awkwardString(random *rand.Rand) string {
	const (
		maxParts  = 6
		runeLimit = 0x11000 // a little past 16 bits, so that some characters take four bytes
	)

	var b strings.Builder
	for range random.IntN(maxParts + 1) {
		if random.IntN(10) == 0 {
			b.WriteRune(random.Int32N(runeLimit)) // a surrogate becomes U+FFFD
		} else {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
	}
	return b.String()
}
