package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Beeline and hive have options with one dash, and so do our parameters. Which is meant follows from one rule:
//
//   - If -f or -e gives the script, and there is no operand, their options are options.
//   - If an operand names the script, -name value is a parameter. But where the script has no {$name} for it, and
//     one such pair is unmistakably theirs, all their options that the script has no placeholder for are options.

// A pair is an argument with one dash, without that dash, and its value.
type pair struct {
	name, value string
	hasValue    bool
}

var (
	// hiveSwitches take no value.
	hiveSwitches = []string{"S", "silent", "v", "verbose", "H", "r"}
	// hiveValueOptions take one.
	hiveValueOptions = []string{
		"f", "e", "i", "d", "define", "hivevar", "hiveconf", "database", "u", "n", "p", "w", "a", "c", "h",
	}

	scriptName = regexp.MustCompile(`(?i)(?:\.(?:hql|sql|q)|hiverc)$`)
	// optionLike matches an argument that is an option or a parameter's name, and no negative number.
	optionLike = regexp.MustCompile(`^-[-\pL]`)
)

func isHiveOption(name string) bool {
	return slices.Contains(hiveSwitches, name) || slices.Contains(hiveValueOptions, name)
}

// isUnmistakable reports whether a pair has a value that only Hive's option of that name would have.
func (p pair) isUnmistakable() bool {
	switch p.name {
	case "d", "define", "hivevar", "hiveconf":
		return strings.Contains(p.value, "=")
	case "f", "i":
		return scriptName.MatchString(p.value)
	case "u":
		return strings.HasPrefix(p.value, "jdbc:hive2:")
	}
	return !p.hasValue // a parameter always has one
}

// ParseScriptArgs is [Command.ParseArgs] for a program that also takes the command lines of Beeline and hive.
func (c *Command) ParseScriptArgs(args []string, operand string) {
	c.script.operand = operand
	args = c.respell(args)
	rest, pairs := c.takeHiveOptions(args, true)
	namesScript := func(p pair) bool { return p.name == "f" || p.name == "e" }
	isHiveLine := slices.ContainsFunc(pairs, namesScript) && !c.hasOperand(rest)
	if !isHiveLine {
		rest, pairs = c.takeHiveOptions(args, false)
	}
	if slices.Contains(pairs, pair{name: "H"}) {
		rest = []string{"--help"}
	}

	rest, err := c.dropBeelineOptions(rest)
	c.Check(err)
	if isHiveLine {
		c.ParseArgs(rest, "", "*")
		c.Check(c.applyHiveOptions(pairs))
		return
	}
	c.ParseArgs(rest, operand, "*")
	c.script.file = c.Arg(0)
	c.script.undecided = pairs
}

// takeHiveOptions parts the arguments that are named like Hive's options with one dash from the rest.
// A switch takes no value if it is known to be one, and else it may be a parameter.
func (c *Command) takeHiveOptions(args []string, knownSwitches bool) (rest []string, pairs []pair) {
	takesValue := c.Flags()
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		hasOneDash := len(arg) > 1 && arg[0] == '-' && arg[1] != '-'
		name, value, isJoined := strings.Cut(strings.TrimPrefix(arg, "-"), "=")
		valueFollows := len(args) > 0 && !c.isOption(args[0])

		isHelp := arg == "-h" && len(args) == 0
		if !hasOneDash || !isHiveOption(name) || isHelp {
			rest = append(rest, arg)
			if valueFollows && (hasOneDash || takesValue[arg]) {
				rest = append(rest, args[0])
				args = args[1:]
			}
			continue
		}

		if valueFollows && knownSwitches {
			valueFollows = takesAsValue(name, args[0])
		}
		if valueFollows && !isJoined {
			value = args[0]
			args = args[1:]
		}
		pairs = append(pairs, pair{name: name, value: value, hasValue: valueFollows || isJoined})
	}
	return rest, pairs
}

// takesAsValue reports whether the argument after Hive's option is that option's value.
func takesAsValue(name, next string) bool {
	if slices.Contains(hiveSwitches, name) {
		return !optionLike.MatchString(next)
	}
	nextName, hasDash := strings.CutPrefix(next, "-")
	return !hasDash || !isHiveOption(nextName)
}

func (c *Command) hasOperand(args []string) bool {
	options, _ := c.separate(args)
	return slices.ContainsFunc(options, func(arg string) bool { return arg == "-" || !strings.HasPrefix(arg, "-") })
}

// settleUndecided makes options or parameters of the pairs that could be either, now that the script is read.
func (c *Command) settleUndecided(template []byte) error {
	var params []string
	var spare []pair
	for _, p := range c.script.undecided {
		if hasPlaceholder(template, p.name) {
			params = append(params, "-"+p.name, p.value)
		} else {
			spare = append(spare, p)
		}
	}

	if slices.ContainsFunc(spare, pair.isUnmistakable) {
		if err := c.applyHiveOptions(spare); err != nil {
			return err
		}
		return c.addParams(params)
	}

	for _, p := range spare {
		if p.name == "hivevar" || p.name == "hiveconf" {
			return Usage("-%s takes name=value", p.name)
		}
		c.Note("warning: -%s is taken for a parameter: it is Hive's option only if -f names the %s",
			p.name, c.script.operand)
		params = append(params, "-"+p.name, p.value)
	}
	return c.addParams(params)
}

func hasPlaceholder(template []byte, name string) bool {
	return regexp.MustCompile(`\{[ \t]*\$[ \t]*` + regexp.QuoteMeta(name) + `[ \t]*\}`).Match(template)
}

func (c *Command) applyHiveOptions(pairs []pair) error {
	for _, p := range pairs {
		if err := c.applyHiveOption(p); err != nil {
			return usageError{err}
		}
	}
	return nil
}

const hiveDriver = "org.apache.hive.jdbc.HiveDriver"

// longNames are our options for those of Hive that have one dash.
var longNames = map[string]string{
	"i": "init", "d": "hivevar", "define": "hivevar", "u": "hive-url", "w": "hive-password-file",
	"S": "silent", "v": "echo", "verbose": "echo",
}

func (c *Command) applyHiveOption(p pair) error {
	if advice, isRefused := refusedOptions[p.name]; isRefused {
		return fmt.Errorf("-%s is not supported: %s", p.name, advice)
	}
	switch isSwitch := slices.Contains(hiveSwitches, p.name); {
	case isSwitch && p.hasValue:
		return fmt.Errorf("-%s takes no value", p.name)
	case isSwitch:
		p.value = "true"
	case !p.hasValue && p.name == "p":
		return errors.New("-p has no value: to keep a password off the command line, give -w FILE")
	case !p.hasValue:
		return fmt.Errorf("-%s has no value", p.name)
	}

	switch {
	case p.name == "f" || p.name == "e":
		return c.script.setSource(p)
	case p.name == "n":
		c.script.user = p.value
		return nil
	case p.name == "p":
		c.script.password = p.value
		return nil
	case p.name == "d" && p.value == hiveDriver: // to Beeline, -d names the driver
		return nil
	}

	option := p.name
	if long, renamed := longNames[p.name]; renamed {
		option = long
	}
	if c.Lookup(option) == nil {
		return fmt.Errorf("-%s is not supported here: --dry-run shows the statements, and --verbose Hive's log", p.name)
	}
	return c.SetOption(option, p.value)
}
