package layout

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	wholeProgram = regexp.MustCompile("(?s)```go\n(package .*?)```")
	code         = regexp.MustCompile("(?s)```.*?```")
	link         = regexp.MustCompile(`\]\(([^):#]+)[)#]`)
)

func pages(t *testing.T) map[string]string {
	files, _ := filepath.Glob("../../../*/*.md")
	all := map[string]string{}
	for _, file := range append(files, "../../../README.md") {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		all[file] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return all
}

func TestTheProgramsInTheDocsCompileAndPass(t *testing.T) {
	found := 0
	for page, text := range pages(t) {
		for _, m := range wholeProgram.FindAllStringSubmatch(text, -1) {
			found++
			file := filepath.Join(t.TempDir(), "page_test.go")
			if err := os.WriteFile(file, []byte(m[1]), 0o600); err != nil {
				t.Fatal(err)
			}
			if out, err := exec.Command("go", "test", file).CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", page, err, out)
			}
		}
	}
	if found < 2 {
		t.Errorf("found %d programs", found)
	}
}

func TestTheLinksInTheDocsLeadSomewhere(t *testing.T) {
	for page, text := range pages(t) {
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), m[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
