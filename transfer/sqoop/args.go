package sqoop

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/internal/errkind"
)

// ErrUsage means that the arguments are wrong, or ask for what is not supported.
var ErrUsage = errors.New("wrong arguments")

func usage(format string, args ...any) error { return errkind.Errorf(ErrUsage, format, args...) }

// Flags lists options by their names, such as "--dry-run", and says of each whether it takes a value.
type Flags map[string]bool

// tuningFlags only tune Sqoop itself, and so have no effect.
var tuningFlags = Flags{
	"-D":                    true,
	"-m":                    true,
	"--num-mappers":         true,
	"--batch":               false,
	"--staging-table":       true,
	"--clear-staging-table": false,
	"--driver":              true,
	"--connection-manager":  true,
	"--relaxed-isolation":   false,
	"--verbose":             false,
	"--outdir":              true,
	"--bindir":              true,
	"--class-name":          true,
	"--package-name":        true,
	"--mapreduce-job-name":  true,
	"--hadoop-home":         true,
	"--hadoop-mapred-home":  true,
}

var aliases = map[string]string{
	"--m":                   "-m",
	"-P":                    "--prompt",
	"--lines-terminated-by": "--input-lines-terminated-by",
}

// listFlag takes every word up to the next option, since a shell may have expanded its glob.
const listFlag = "--export-dir"

// A commandLine is the arguments of one of Sqoop's tools, sorted by whom they are for.
type commandLine struct {
	toolFlags Flags
	ownFlags  Flags

	values  map[string][]string // of the tool's options; a switch has "true"
	own     []string            // for the calling program, each as one word
	ignored []string            // the tuning options that were given
}

func parseCommandLine(tool string, args []string, toolFlags, ownFlags Flags) (*commandLine, error) {
	args, err := expandOptionsFiles(args)
	if err != nil {
		return nil, err
	}
	if len(args) > 0 && args[0] == tool {
		args = args[1:]
	}

	c := &commandLine{toolFlags: toolFlags, ownFlags: ownFlags, values: map[string][]string{}}
	var last string
	for len(args) > 0 {
		if !strings.HasPrefix(args[0], "-") {
			return nil, errStray(last)
		}
		var o option
		o, args, err = c.nextOption(args)
		if err != nil {
			return nil, err
		}
		if err := c.add(o); err != nil {
			return nil, err
		}
		last = o.name
	}
	return c, nil
}

func errStray(after string) error {
	if after == "" {
		return usage("the first argument is not an option")
	}
	return usage("there is a stray argument after %q", after)
}

type option struct {
	name   string
	values []string
}

// gluedValue matches the options that can have their value with no = or space: -Dname=value and -m4.
var gluedValue = regexp.MustCompile(`(?s)^(?:(-D)(.+)|(-m)(\d.*))$`)

// nextOption takes one option and its value from the front of args.
func (c *commandLine) nextOption(args []string) (o option, rest []string, err error) {
	word, rest := args[0], args[1:]
	if match := gluedValue.FindStringSubmatch(word); match != nil {
		return option{name: match[1] + match[3], values: []string{match[2] + match[4]}}, rest, nil
	}

	name, value, hasValue := strings.Cut(word, "=")
	o.name, err = c.canonical(name)
	if err != nil {
		return o, nil, err
	}
	if !hasValue && c.takesValue(o.name) {
		// A forgotten value must not swallow the next option.
		if len(rest) == 0 || (strings.HasPrefix(rest[0], "--") && c.isKnown(rest[0])) {
			return o, nil, usage("%s has no value", o.name)
		}
		value, rest = rest[0], rest[1:]
		hasValue = true
	}
	if hasValue {
		o.values = []string{value}
	}

	for o.name == listFlag && len(rest) > 0 && !strings.HasPrefix(rest[0], "-") {
		o.values = append(o.values, rest[0])
		rest = rest[1:]
	}
	return o, rest, nil
}

// canonical returns the one spelling of an option's name. Sqoop takes -table for --table.
func (c *commandLine) canonical(name string) (string, error) {
	hasOneDash := len(name) > 2 && name[1] != '-'
	if hasOneDash {
		name = "-" + name
	}
	name = cmp.Or(aliases[name], name)

	// This is how the mysql client takes a password, so the rest of the word must not be shown.
	_, tunes := tuningFlags[name]
	if (name == "-p" || (hasOneDash && name[2] == 'p')) && !c.isKnown(name) && !tunes {
		return "", usage("-p is not supported: write --password, --password-file or -P")
	}
	return name, nil
}

func (c *commandLine) isKnown(name string) bool {
	_, isTools := c.toolFlags[name]
	_, isOwn := c.ownFlags[name]
	return isTools || isOwn
}

func (c *commandLine) takesValue(name string) bool {
	return tuningFlags[name] || c.toolFlags[name] || c.ownFlags[name]
}

func (c *commandLine) add(o option) error {
	_, tunes := tuningFlags[o.name]
	_, isTools := c.toolFlags[o.name]
	_, isOwn := c.ownFlags[o.name]

	switch {
	case tunes:
		if !slices.Contains(c.ignored, o.name) {
			c.ignored = append(c.ignored, o.name)
		}
	case isTools && o.values == nil:
		c.values[o.name] = append(c.values[o.name], "true")
	case isTools:
		c.values[o.name] = append(c.values[o.name], o.values...)
	case isOwn:
		c.own = append(c.own, strings.Join(append([]string{o.name}, o.values...), "="))
	case strings.HasPrefix(o.name, "--null-"):
		return usage("%s is for imports: write --input%s", o.name, o.name[1:])
	default:
		return usage("%s is not supported", o.name)
	}
	return nil
}

// last returns an option's last value, or nil if it was not given.
func (c *commandLine) last(name string) *string {
	values := c.values[name]
	if len(values) == 0 {
		return nil
	}
	return &values[len(values)-1]
}

// text is last with "" for an option that was not given.
func (c *commandLine) text(name string) string { return *cmp.Or(c.last(name), new("")) }
