package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
)

func TestDelimitersAreSpelledAsInSqoop(t *testing.T) {
	for text, want := range map[string]string{
		`\01`: "\x01", `\001`: "\x01", `\0001`: "\x01", `\0x01`: "\x01", `\0x7c`: "|", `\t`: "\t", `\\`: `\`, `\0`: "\x00", ",": ",", "t": "t", "||": "", `\q`: "", "，": "",
	} {
		if got, err := cli.Byte("--x", text); got != want || (err != nil) != (want == "") {
			t.Errorf("%s gave %q, %v", text, got, err)
		}
	}
}

func TestJDBCURLsNeverLowerTheirTLS(t *testing.T) {
	for params, want := range map[string]string{
		"": "preferred", "useSSL=false&serverTimezone=GMT%2B8": "", "useSSL=true": "skip-verify", "sslMode=VERIFY_CA": "true", "useSSL=true&verifyServerCertificate=true": "true",
	} {
		if c, err := parseJDBC("jdbc:mysql://h/db?user=u&" + params); err != nil || c.TLSConfig != want || c.Addr != "h:3306" || c.User != "u" {
			t.Errorf("%s gave %+v, %v", params, c, err)
		}
	}
	for _, url := range []string{"jdbc:oracle:thin:@h", "jdbc:mysql://a,b/db", "jdbc:mysql://h/db?trustCertificateKeyStoreUrl=x"} {
		if _, err := parseJDBC(url); err == nil {
			t.Errorf("%s passed", url)
		}
	}
}

func FuzzArguments(f *testing.F) {
	f.Add("--connect\n\"jdbc:mysql://h:1/d?\\\na=b\"\n# c\n-Dx=y\n--export-dir\na\nb")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := parseJDBC(text); err == nil && c.Net != "tcp" {
			t.Fatalf("%q gave %+v", text, c)
		}
		args, err := parseOptionsFile(text)
		if again, _ := parseOptionsFile(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")); !slices.Equal(args, again) {
			t.Fatalf("%q gives %q, and with LF %q", text, args, again)
		}
		if err != nil || strings.Contains(strings.Join(args, ""), "-options-file") {
			return
		}
		j := &job{Command: cli.NewJob("test", "")}
		j.defineSqoopOptions()
		ours, _ := j.translate(args)
		if i := slices.IndexFunc(ours, func(arg string) bool { return !strings.HasPrefix(arg, "--") && arg != "-h" }); i >= 0 {
			t.Fatalf("%q gave %q", args, ours)
		}
	})
}
