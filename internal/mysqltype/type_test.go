package mysqltype

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]Type{
		"INT(10) UNSIGNED ZEROFILL":            {Base: "int", Size: 10, Unsigned: true},
		"decimal(65,30)":                       {Base: "decimal", Size: 65, Scale: 30},
		"datetime(3) /* mariadb-5.3 */":        {Base: "datetime", Size: 3},
		`enum('it''s','a,b\\',' unsigned','')`: {Base: "enum", Members: []string{"it's", `a,b\`, " unsigned", ""}},
	} {
		if diff := cmp.Diff(want, Parse(text)); diff != "" {
			t.Error(text, diff)
		}
	}
}

func FuzzMembers(f *testing.F) {
	f.Add("it's", `\n`)
	f.Fuzz(func(t *testing.T, a, b string) {
		quote := strings.NewReplacer(`'`, `''`, `\`, `\\`).Replace
		set := "set('" + quote(a) + "','" + quote(b) + "')"
		if got := Parse(set); !cmp.Equal(got.Members, []string{a, b}) {
			t.Fatalf("%q and %q gave %q", a, b, got.Members)
		}
		if got := Parse(a); got.Size < 0 || got.Scale < 0 {
			t.Fatalf("%q gave %+v", a, got)
		}
	})
}
