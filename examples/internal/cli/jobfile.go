package cli

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/agnivade/levenshtein"
	"github.com/magiconair/properties"
	"github.com/spf13/pflag"

	"github.com/hivebridge/hivebridge/hivesql"
)

// joint marks where a line was continued. ReadText lets no NUL through.
const joint = "\x00"

var (
	declaredEncoding = regexp.MustCompile(`(?im)^[ \t]*encoding[ \t]*[=:][ \t]*(\S+)`)
	surrogatePair    = regexp.MustCompile(`\\\\|\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})`)
	sqlWord          = regexp.MustCompile(`^(?:(?:select|from|where|and|or|on|join|left|right|inner|full|group|order|having|limit|union|lateral)$|[(),])`)
)

// ReadJobFile reads a Java properties file, and returns the values of the keys, which match in any letter case.
// A key that names an option sets it, unless the command line has.
func (c *Command) ReadJobFile(file string, keys ...string) (map[string]string, error) {
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= maxText && !c.Changed("encoding") {
		data, _ := os.ReadFile(file) // ReadTemplate reports a failure
		if m := declaredEncoding.FindSubmatch(data); m != nil {
			c.encoding = string(m[1])
		}
	}
	text, err := c.ReadTemplate(file)
	if err != nil {
		return nil, err
	}
	values, err := c.parseJob(text, keys)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return values, nil
}

func (c *Command) parseJob(text string, keys []string) (map[string]string, error) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	all, err := loader.LoadBytes([]byte(prepare(text)))
	if err != nil {
		return nil, err
	}
	values, seen := map[string]string{}, map[string]string{}
	for _, spelled := range all.Keys() {
		key, value := strings.ToLower(spelled), join(all.GetString(spelled, ""))
		option := strings.ReplaceAll(key, "_", "-")
		if first, twice := seen[option]; twice {
			return nil, fmt.Errorf("%s and %s are the same key", first, spelled)
		}
		switch seen[option] = spelled; {
		case slices.Contains(keys, key):
			values[key] = value
		case c.Lookup(option) != nil && option != "raw":
			if !c.Changed(option) {
				err = c.SetOption(option, value)
			}
		default:
			err = c.unknownKey(key, keys)
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// prepare marks continued lines, and joins the halves of a \uXXXX pair, which the library would each spoil.
func prepare(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		if (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 {
			lines[i] = line[:len(line)-1] + joint + `\`
		}
	}
	return surrogatePair.ReplaceAllStringFunc(strings.Join(lines, "\n")+"\n", func(pair string) string {
		if pair == `\\` {
			return pair
		}
		high, _ := strconv.ParseUint(pair[2:6], 16, 16)
		low, _ := strconv.ParseUint(pair[8:], 16, 16)
		return string(utf16.DecodeRune(rune(high), rune(low)))
	})
}

// join joins continued lines as Java does, except that a -- comment ends with its line and swallows no more.
func join(value string) string {
	var b strings.Builder
	code := 0 // where b was last outside any string or comment
	for line := range strings.SplitSeq(value, joint) {
		if b.WriteString(line); strings.Contains(line, "--") {
			// A placeholder in a comment is not listed.
			found, err := hivesql.Parameters(b.String()[code:] + " {$endOfLine}")
			if err == nil && (len(found) == 0 || found[len(found)-1].Name != "endOfLine") {
				b.WriteByte('\n')
			}
			if err == nil {
				code = b.Len()
			}
		}
	}
	return strings.TrimSpace(b.String())
}

func (c *Command) unknownKey(key string, keys []string) error {
	if sqlWord.MatchString(key) {
		return fmt.Errorf(`a line starts with %q: to continue a value, end the line before with \ and no space after it`, key)
	}
	meant := ""
	c.VisitAll(func(f *pflag.Flag) {
		if len(key) < 50 && f.Name != key && levenshtein.ComputeDistance(strings.ReplaceAll(key, "_", "-"), f.Name) <= 1 {
			meant = strings.ReplaceAll(f.Name, "-", "_")
		}
	})
	for _, ours := range keys {
		if len(key) < 50 && levenshtein.ComputeDistance(key, ours) <= 2 {
			meant = ours
		}
	}
	if meant != "" {
		return fmt.Errorf("%q is not a key: is it %s?", key, meant)
	}
	c.Note("warning: the key %.60q is not used", key)
	return nil
}
