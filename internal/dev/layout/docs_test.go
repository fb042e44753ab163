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
	code         = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	relativeLink = regexp.MustCompile(`\]\(([^):#]+)[)#]`)
)

// pages returns the text of the README and of each Markdown file one folder down, by path.
func pages(t *testing.T) map[string]string {
	files, _ := filepath.Glob("../../../*/*.md")
	files = append(files, "../../../README.md")

	all := map[string]string{}
	for _, file := range files {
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
		for _, match := range wholeProgram.FindAllStringSubmatch(text, -1) {
			found++
			program := match[1]

			file := filepath.Join(t.TempDir(), "page_test.go")
			if err := os.WriteFile(file, []byte(program), 0o600); err != nil {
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
		prose := code.ReplaceAllString(text, "")
		for _, match := range relativeLink.FindAllStringSubmatch(prose, -1) {
			target := filepath.Join(filepath.Dir(page), match[1])
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
