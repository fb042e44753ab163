package mysqlsink

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/internal/scalar"
)

var errNotUTF8 = errors.New("it is not UTF-8")

// textCheck returns the check for a column of characters or bytes. What it misses, the server reports.
func textCheck(c *column) func(string) error {
	switch {
	case c.Base == "json":
		return checkJSON
	case c.Base == "enum" || c.Base == "set":
		return c.checkMembers
	case c.IsText():
		return c.checkCharacters
	}
	return c.checkBytes
}

func (c *column) checkCharacters(text string) error {
	if !utf8.ValidString(text) {
		return errNotUTF8
	}
	if c.Size > 0 && len(text) > c.Size {
		if n := utf8.RuneCountInString(text); n > c.Size {
			return fmt.Errorf("it has %d characters", n)
		}
	}
	if c.Base == "char" && strings.HasSuffix(text, " ") {
		return errors.New("the spaces at its end would be lost")
	}
	narrow := strings.HasPrefix(c.collation, "utf8_") || strings.HasPrefix(c.collation, "utf8mb3_")
	if narrow && strings.ContainsFunc(text, func(r rune) bool { return r > 0xffff }) {
		return errors.New("it needs the character set utf8mb4")
	}
	return nil
}

func (c *column) checkBytes(text string) error {
	if c.Base == "binary" && len(text) != c.Size || c.Base == "varbinary" && len(text) > c.Size {
		return fmt.Errorf("it has %d bytes", len(text))
	}
	return nil
}

// checkMembers stops the server from taking "3" as the third member, or "A" as "a".
func (c *column) checkMembers(text string) error {
	members := []string{text}
	if c.Base == "set" {
		members = strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
	}
	for _, m := range members {
		// The server shows a character past U+FFFF in a member as "?".
		shown := strings.Map(func(r rune) rune {
			if r > 0xffff {
				return '?'
			}
			return r
		}, m)
		if !slices.Contains(c.Members, m) && !slices.Contains(c.Members, shown) {
			return fmt.Errorf("%.40q is not a member", m)
		}
	}
	return nil
}

// checkJSON finds what MySQL's binary JSON drops: digits of long numbers, and repeated keys.
func checkJSON(text string) error {
	if !utf8.ValidString(text) {
		return errNotUTF8
	}
	if !json.Valid([]byte(text)) {
		return errors.New("it is not JSON")
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return checkJSONValue(decoder)
}

func checkJSONValue(decoder *json.Decoder) error {
	token, err := decoder.Token()
	switch token := token.(type) {
	case json.Number:
		_, signed := token.Int64()
		_, unsigned := strconv.ParseUint(token.String(), 10, 64)
		n, ok := scalar.ParseNumber(token.String())
		if _, exact := n.Float(64); signed != nil && unsigned != nil && (!ok || !exact) {
			return fmt.Errorf("the number %.60s would lose digits", token)
		}
	case json.Delim:
		seen := map[json.Token]bool{}
		for decoder.More() {
			if token == '{' {
				key, _ := decoder.Token() // the text is valid
				if seen[key] {
					return fmt.Errorf("the key %.40q occurs twice", key)
				}
				seen[key] = true
			}
			if err := checkJSONValue(decoder); err != nil {
				return err
			}
		}
		_, err = decoder.Token()
	}
	return err
}
