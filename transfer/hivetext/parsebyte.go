package hivetext

import (
	"fmt"
	"regexp"
	"strconv"
)

var (
	hexByte   = regexp.MustCompile(`^\\(?:0x|0X|x|u)([[:xdigit:]]+)$`)
	octalByte = regexp.MustCompile(`^\\([0-7]+)$`)

	escapedBytes = map[string]string{`\b`: "\b", `\t`: "\t", `\n`: "\n", `\r`: "\r", `\"`: `"`, `\'`: `'`, `\\`: `\`}
)

// ParseByte reads a delimiter as people type it on a command line: as itself, or as \t, \01, \001 or \0x01.
// These are Sqoop's spellings. In Hive's DDL, '\01' would be NUL.
func ParseByte(text string) (string, error) {
	if len(text) == 1 {
		return text, nil
	}
	if escaped, ok := escapedBytes[text]; ok {
		return escaped, nil
	}

	var digits string
	base := 16
	if match := hexByte.FindStringSubmatch(text); match != nil {
		digits = match[1]
	} else if match := octalByte.FindStringSubmatch(text); match != nil {
		digits = match[1]
		base = 8
	}
	value, err := strconv.ParseUint(digits, base, 8)
	if err != nil {
		return "", fmt.Errorf(`%q is not one ASCII character, or an escape such as \t or \001`, text)
	}
	return string([]byte{byte(value)}), nil
}
