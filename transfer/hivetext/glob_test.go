package hivetext_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

var warehouse = fstest.MapFS{
	"t/dt=1/000":       {},
	"t/dt=1/_SUCCESS":  {},
	"t/dt=2/000":       {},
	"t/dt=3/_SUCCESS":  {},
	"t/_temporary/000": {},
	"odd[1]/000":       {},
}

func ExampleGlob() {
	fmt.Println(hivetext.Glob(warehouse, "t/dt={1,2}/*"))
	// Output: [t/dt=1/000 t/dt=2/000] <nil>
}

func TestAGlobFindsWhatHiveWouldRead(t *testing.T) {
	for pattern, want := range map[string]string{
		"t/*/*":           "[t/dt=1/000 t/dt=2/000] <nil>",
		"t/_temporary/*":  "[t/_temporary/000] <nil>",
		"t/dt=1/_SUCCESS": "[t/dt=1/_SUCCESS] <nil>",
		"t/dt=3/*":        "[] <nil>",
		"odd[1]/*":        "[odd[1]/000] <nil>",
		"t/dt={1,9}":      `nothing matches the choice "9"`,
		"u/*":             "does not exist",
	} {
		if got := fmt.Sprint(hivetext.Glob(warehouse, pattern)); !strings.Contains(got, want) {
			t.Errorf("%s gave %s", pattern, got)
		}
	}
}

func TestDelimitersAreSpelledAsInSqoop(t *testing.T) {
	const refused = ""
	for text, want := range map[string]string{
		`\01`: "\x01", `\001`: "\x01", `\0001`: "\x01", `\0x01`: "\x01", `\0x7c`: "|", `\0`: "\x00",
		`\t`: "\t", `\\`: `\`, ",": ",", "t": "t",
		"||": refused, `\q`: refused, `\400`: refused, "，": refused,
	} {
		got, err := hivetext.ParseByte(text)
		if got != want || (err != nil) != (want == refused) {
			t.Errorf("%s gave %q, %v", text, got, err)
		}
	}
}
