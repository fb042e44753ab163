package cli

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	hexByte   = regexp.MustCompile(`^\\(?:0x|0X|x|u)([[:xdigit:]]+)$`)
	octalByte = regexp.MustCompile(`^\\([0-7]+)$`)
)

// Byte reads an option that is one byte, as itself or as \t, \01, \001 or \0x01.
func Byte(option, text string) (string, error) {
	value := text
	for pattern, base := range map[*regexp.Regexp]int{hexByte: 16, octalByte: 8} {
		if m := pattern.FindStringSubmatch(text); m != nil {
			if n, err := strconv.ParseUint(m[1], base, 8); err == nil {
				return string([]byte{byte(n)}), nil
			}
		}
	}
	if len(text) == 2 && text[0] == '\\' {
		if i := strings.IndexByte(`btnr"'\`, text[1]); i >= 0 {
			value = "\b\t\n\r\"'\\"[i : i+1]
		}
	}
	if len(value) != 1 {
		return "", Usage(`%s takes one ASCII character, or an escape such as \t or \001, not %q`, option, text)
	}
	return value, nil
}
