package kerberos

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// usualConfig has what the files of Red Hat, FreeIPA and Ambari have, and gokrb5 refuses or passes over.
const usualConfig = `# Configuration snippets may be placed in this directory as well
includedir DIR/krb5.conf.d/
includedir DIR/missing/
include DIR/office

[libdefaults]
  default_realm = EXAMPLE.TEST
  dns_lookup_kdc = false
  dns_canonicalize_hostname = fallback
  default_ccache_name = "FILE:/tmp/second"

[realms]
  EXAMPLE.TEST = {
    kdc = 127.0.0.1
    auth_to_local = RULE:[2:$1@$0](.*@EXAMPLE.TEST)s/@.*//
    v4_instance_convert = {
      kdc = nested
    }
    kdc = [::1]:750 # the spare
    kdc* = tcp/127.0.0.2:88
  }

[domain_realm]
  .example.test = EXAMPLE.TEST
  office.example.test = OFFICE.TEST
`

func TestAConfigIsReadAsPeopleHaveIt(t *testing.T) {
	dir := t.TempDir()
	snippets := filepath.Join(dir, "krb5.conf.d")
	must(t, os.Mkdir(snippets, 0o700))
	writeFile(t, snippets, "a.rpmsave", []byte("[libdefaults]\ndefault_realm = OLD.TEST"))
	writeFile(t, snippets, "kcm_default_ccache", []byte("[libdefaults]\r\n default_ccache_name = KCM:\r\n"))
	writeFile(t, dir, "office", []byte("[realms]\nOFFICE.TEST =\n{\nkdc = https://127.0.0.1/KdcProxy\n}"))
	file := writeFile(t, dir, "krb5.conf", []byte(strings.ReplaceAll(usualConfig, "DIR", dir)))
	t.Setenv("KRB5_CONFIG", filepath.Join(dir, "absent")+string(os.PathListSeparator)+file)
	t.Setenv("KRB5CCNAME", "")

	c, err := loadConfig()
	must(t, err)
	kdcs, err := c.findKDCs(t.Context(), c.libDefault("default_realm"))
	must(t, err)
	if diff := cmp.Diff([]string{"127.0.0.1:88", "[::1]:750", "127.0.0.2:88"}, kdcs); diff != "" {
		t.Error(diff)
	}
	for host, want := range map[string]string{
		"Node1.example.test":     "EXAMPLE.TEST",
		"pc.office.example.test": "OFFICE.TEST",
		"other.test":             "",
	} {
		if got := c.realmOf(host); got != want {
			t.Errorf("%s is in %q", host, got)
		}
	}

	_, err = cacheFile(c.cacheName())
	wantError(t, err, "KCM: is not a file")
	_, err = c.findKDCs(t.Context(), "OFFICE.TEST")
	wantError(t, err, "HTTPS proxy")
	_, err = c.findKDCs(t.Context(), "example.test")
	wantError(t, err, "no KDC for the realm example.test")
}

func TestAConfigThatCannotServeIsNamed(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "krb5.conf")
	t.Setenv("KRB5_CONFIG", file)
	_, err := loadConfig()
	wantError(t, err, file+", which is missing")

	writeFile(t, dir, "krb5.conf", []byte("includedir "+dir))
	_, err = loadConfig()
	wantError(t, err, file+" includes itself")
}

func TestEachKindOfCacheNameLeadsToItsFile(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "primary", []byte("tktAbc\n"))
	for name, want := range map[string]string{
		"/tmp/a":        "/tmp/a",
		"FILE:/tmp/a:b": "/tmp/a:b",
		`C:\tickets`:    `C:\tickets`,
		"DIR::/tmp/tkt": "/tmp/tkt",
		"DIR:" + dir:    filepath.Join(dir, "tktAbc"),
	} {
		if got, err := cacheFile(name); got != want {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
	}
}

func includeNothing(string, string) error { return nil }

func TestSpacingAndCommentsChangeNoValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	space := func() string { return pick("", " ", "\t ") }
	end := func() string { return space() + pick("\n", "\r\n", "\n\n", "\n # a = {\n", "\n;}\n") + space() }

	for range 500 {
		want := config{}
		text := "[realms]" + end()
		for i := range random.IntN(4) {
			realm := fmt.Sprint("R", i)
			text += realm + space() + "=" + pick(space(), end()) + "{" + end()
			for range random.IntN(3) {
				value := pick("a", "a:88", "a=b", "[::1]")
				text += "kdc" + space() + "=" + space() + value + end()
				want["realms "+realm+" kdc"] = append(want["realms "+realm+" kdc"], value)
			}
			text += "}" + end()
		}

		got := config{}
		must(t, got.parse(text, includeNothing))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("%q: %s", text, diff)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(usualConfig, "a.example.test")
	f.Fuzz(func(t *testing.T, text, host string) {
		c := config{}
		must(t, c.parse(text, includeNothing))
		if realm := c.realmOf(host); !strings.Contains(text, realm) {
			t.Fatalf("%q is not in the file", realm)
		}
	})
}
