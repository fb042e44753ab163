package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hivebridge/hivebridge/internal/folder"
)

const maxText = 16 << 20

// UseTemplate adds the options of a program that reads a template from a file.
func (c *Command) UseTemplate() {
	c.StringArrayVar(&c.raw, "raw", nil, "fill a placeholder with trusted SQL, as `name=value`")
	c.StringVar(&c.encoding, "encoding", "utf-8", "the file's `encoding`, such as gbk")
}

// ReadTemplate reads a file in the encoding of --encoding.
func (c *Command) ReadTemplate(file string) (string, error) {
	text, err := ReadText(file, c.encoding)
	// A parameter that the template lacks is ignored, which must not befall an option with one dash.
	for name := range c.Params {
		switch {
		case err != nil || strings.Contains(text, "$"+name):
		case name == "hiveconf" || name == "hivevar":
			return "", Usage("-%s is an option of the hive program: end the Hive URL with ?setting=value#variable=value", name)
		case name == "dryrun" || c.Lookup(name) != nil:
			return "", Usage("write the option -%s with two dashes", name)
		}
	}
	return text, err
}

// ReadText reads a small file, or stdin for "-". A byte order mark overrides the encoding.
func ReadText(file, encodingName string) (string, error) {
	in, err := os.Stdin, error(nil)
	if file != "-" {
		if in, err = os.Open(file); err != nil {
			return "", err
		}
		defer in.Close()
	}
	charset, err := htmlindex.Get(encodingName)
	if err != nil {
		return "", Usage("%q is not an encoding", encodingName)
	}
	if charset == unicode.UTF8 {
		charset = encoding.Nop // which keeps bad bytes, for the check below
	}
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(charset.NewDecoder())), maxText+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxText {
		return "", fmt.Errorf("%s is larger than 16 MiB", file)
	}
	for i, line := range strings.Split(string(data), "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) || charset != encoding.Nop && strings.ContainsRune(line, utf8.RuneError) {
			return "", fmt.Errorf("%s: line %d: the text is not %s: save it as UTF-8, or name its encoding with --encoding", file, i+1, strings.ToUpper(encodingName))
		}
	}
	return string(data), nil
}

// Contains reports whether path is dir, or lies below it.
func Contains(dir, path string) bool { return folder.Contains(dir, path) }
