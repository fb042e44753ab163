// Package cli gives the example programs their shared options, progress, summary and exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/scalar"
)

// Command is one run of a program. Its flag set takes the program's own options.
type Command struct {
	*pflag.FlagSet
	// Params are the arguments of the form -name value.
	Params hivesql.Params
	// Raw are those of --raw.
	Raw hivesql.Raw
	// DryRun is --dry-run.
	DryRun bool
	// MayBeEmpty lists the options for which an empty value has a meaning.
	MayBeEmpty []string

	usage    string
	timeout  time.Duration
	raw      []string
	encoding string
	servers
	report
}

// New starts a program that is no job, and so has only --help.
func New(name, usage string) *Command {
	c := &Command{FlagSet: pflag.NewFlagSet(name, pflag.ContinueOnError), usage: usage, report: report{start: time.Now()}}
	c.SetOutput(io.Discard)
	c.SortFlags = false
	return c
}

// NewJob is New with the options that every job has.
func NewJob(name, usage string) *Command {
	c := New(name, usage)
	c.BoolVar(&c.DryRun, "dry-run", false, "show what would be done, and change nothing")
	c.DurationVar(&c.timeout, "timeout", 0, "fail after this long, such as 90s or 2h")
	c.BoolVar(&c.json, "json", false, "print the summary as JSON, on the last line of stdout")
	c.json = slices.Contains(os.Args, "--json") // so that it holds even if the arguments before it are wrong
	return c
}

type usageError struct{ error }

// Usage returns an error that ends the program with code 2.
func Usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// ParseArgs reads the command line, and ends the program on --help or wrong usage. It takes exactly the
// named operands, or any number for "...". Params lists the -names that are allowed, or is "*".
func (c *Command) ParseArgs(args []string, operands, params string) {
	options, pairs := c.separate(args)
	if slices.Contains(options, "--help") || slices.Contains(options, "-h") {
		fmt.Printf("%s\n", c.usage)
		if c.HasFlags() {
			fmt.Printf("\nOptions:\n%s", strings.ReplaceAll(c.FlagUsagesWrapped(120), "[=true|false]", strings.Repeat(" ", 13)))
		}
		os.Exit(0)
	}
	if err := c.parse(options, pairs, strings.Fields(operands), strings.Fields(params)); err != nil {
		c.Check(usageError{err})
	}
}

// separate parts the -name value pairs from the rest, which pflag reads.
func (c *Command) separate(args []string) (options, pairs []string) {
	for len(args) > 0 {
		arg, n := args[0], 1
		isPair := len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && (arg != "-h" || len(args) > 1)
		if name, long := strings.CutPrefix(arg, "--"); isPair || long && c.Lookup(name) != nil && c.Lookup(name).NoOptDefVal == "" {
			// A forgotten value must not swallow --dry-run.
			if len(args) > 1 && !c.isOption(args[1]) {
				n = 2
			}
			if isPair {
				pairs = append(pairs, arg, strings.Join(args[1:n], ""))
			} else {
				options = append(options, arg+"="+strings.Join(args[1:n], ""))
			}
		} else {
			options = append(options, arg)
		}
		args = args[n:]
	}
	return options, pairs
}

func (c *Command) isOption(arg string) bool {
	name, long := strings.CutPrefix(arg, "--")
	name, _, _ = strings.Cut(name, "=")
	return long && (name == "help" || c.Lookup(name) != nil)
}

func (c *Command) parse(options, pairs, operands, params []string) (err error) {
	if err := c.ParseAll(options, func(f *pflag.Flag, value string) error { return c.SetOption(f.Name, value) }); err != nil {
		return err
	}
	for pair := range slices.Chunk(pairs, 2) {
		switch name := pair[0][1:]; {
		case slices.Contains(params, name):
		case name == "dry-run" || c.Lookup(name) != nil && !slices.Contains(params, "*"):
			return fmt.Errorf("write -%s with two dashes", pair[0])
		case !slices.Contains(params, "*"):
			name, _, _ = strings.Cut(pair[0], "=")
			return fmt.Errorf("unknown argument %s", name)
		}
	}
	if c.Params, err = hivesql.ParseArgs(pairs); err != nil {
		return err
	}
	c.Raw = hivesql.Raw{}
	for _, pair := range c.raw {
		name, sql, ok := strings.Cut(pair, "=")
		if _, twice := c.Params[name]; !ok || twice {
			return fmt.Errorf("--raw takes name=value, with a name that no -name has, not %q", pair)
		}
		c.Raw[name] = sql
	}
	switch {
	case slices.Contains(operands, "..."):
	case c.NArg() < len(operands):
		return fmt.Errorf("%s is missing", operands[c.NArg()])
	case c.NArg() > len(operands):
		return fmt.Errorf("there are %d arguments too many: quote a value that has spaces", c.NArg()-len(operands))
	}
	return nil
}

// SetOption sets an option, which must not be empty or, if it is a number, negative.
func (c *Command) SetOption(name, value string) error {
	kind := c.Lookup(name).Value.Type()
	switch {
	case value == "" && !slices.Contains(c.MayBeEmpty, name):
		return fmt.Errorf("--%s has no value", name)
	case strings.HasPrefix(value, "-") && (strings.HasPrefix(kind, "int") || kind == "duration" || kind == "float64"):
		return fmt.Errorf("--%s cannot be negative", name)
	}
	return c.Set(name, value)
}

// Check ends the program if err is not nil.
func (c *Command) Check(err error) {
	if err != nil {
		c.exit(err)
	}
}

// Run runs the job under --timeout and Ctrl-C, prints the summary, and ends the program.
func (c *Command) Run(job func(context.Context) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills
	cancel := stop
	if c.timeout > 0 {
		ctx, cancel = context.WithTimeoutCause(ctx, c.timeout, fmt.Errorf("timed out after %v", c.timeout))
	}
	err := job(ctx)
	if err != nil && ctx.Err() != nil && !errors.Is(err, context.Cause(ctx)) {
		err = fmt.Errorf("%w: %w", context.Cause(ctx), err)
	}
	cancel()
	c.exit(err)
}

// Day reads the date of an option, in either spelling. If there is none, it is yesterday in the zone.
func Day(option, text string, zone *time.Location) (time.Time, error) {
	if text == "" {
		text = time.Now().In(zone).AddDate(0, 0, -1).Format(time.DateOnly)
	}
	day, ok := scalar.ParseTime(text)
	if !ok || !day.Truncate(24*time.Hour).Equal(day) {
		return time.Time{}, Usage("%s takes a date such as 2014-12-11 or 20141211, not %q", option, text)
	}
	return day, nil
}
