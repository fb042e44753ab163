// Package usertext reads the small files that people write by hand, such as scripts and job files.
package usertext

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxBytes = 16 << 20

// ErrNoEncoding means that a name is not that of an encoding.
var ErrNoEncoding = errors.New("is not an encoding")

// ReadBytes reads all of r, unless that is more than any such file has.
func ReadBytes(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if len(data) > maxBytes {
		return nil, errors.New("it is larger than 16 MiB")
	}
	return data, err
}

// Read is [ReadBytes] and [Decode] for a file in UTF-8.
func Read(r io.Reader) (string, error) {
	data, err := ReadBytes(r)
	if err != nil {
		return "", err
	}
	return Decode(data, "utf-8")
}

// Decode returns the text of a file. A byte order mark overrides the encoding.
func Decode(data []byte, encodingName string) (string, error) {
	charset, err := htmlindex.Get(encodingName)
	if err != nil {
		return "", fmt.Errorf("%q %w", encodingName, ErrNoEncoding)
	}
	if charset == unicode.UTF8 {
		charset = encoding.Nop // which keeps bad bytes, for the check below
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(charset.NewDecoder()), data)
	if err != nil {
		return "", err
	}

	const advice = "save it as UTF-8, or name its encoding with the Encoding option"
	text := string(decoded)
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.ContainsRune(line, 0) {
			return "", fmt.Errorf("line %d: the text holds a NUL byte, as UTF-16 does: %s", number, advice)
		}
		// A decoder puts U+FFFD for bytes that it cannot read.
		wasReplaced := charset != encoding.Nop && strings.ContainsRune(line, utf8.RuneError)
		if wasReplaced || !utf8.ValidString(line) {
			return "", fmt.Errorf("line %d: the text is not %s: %s", number, strings.ToUpper(encodingName), advice)
		}
	}
	return text, nil
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Lines cuts text at LF, CRLF and CR.
func Lines(text string) []string { return strings.Split(lineBreaks.Replace(text), "\n") }
