package hivesql

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// ErrNoStatement means that a script holds nothing but comments and space.
var ErrNoStatement = errors.New("there is no statement")

// ScriptFile is the text of a script, with the name that messages give it.
type ScriptFile struct {
	Name, Text string
}

// ScriptOptions are what the command line of Beeline or hive would give a script. Nil is fine.
type ScriptOptions struct {
	// Values fill the {$name} placeholders.
	Values []Values
	// Variables fill ${name} and ${hivevar:name}, as --hivevar does. Hive pastes a value in as it is,
	// so it must be as trusted as the script.
	Variables map[string]string
	// Settings are set in the session, and fill ${hiveconf:name} in the same way, as --hiveconf does.
	Settings map[string]string
	// Init run first, in this order, as the files of -i do.
	Init []ScriptFile
	// Logger is warned of what is given and never used, and of paths that mean the server's disk.
	Logger *slog.Logger
}

// Script is a script with its placeholders filled and its variables given. Package hs2 runs it.
//
// The server fills the variables, so they mean what they mean in Beeline. A Script works out beforehand what
// the server will do, and refuses a variable that nothing sets, or that changes the quoting of a placeholder.
type Script struct {
	given  []assignment
	steps  []step
	values []Values
	logger *slog.Logger
	size   int // the bytes of all that can hold a variable

	usedParameters map[string]bool
	usedByMySQL    map[string]bool // the full names of given variables
}

// A step is one statement of a script, with its variables still in it.
type step struct {
	Statement
	file string
	// template is the statement with only its Raw values filled, if it has both variables and other values.
	template string
}

// where names a line of the step's file.
func (s step) where(line int) string { return fmt.Sprintf("%s: line %d", s.file, line) }

// NewScript cuts a script into statements and fills its placeholders, as [RenderScript] does.
// Messages give it this name.
func NewScript(name, text string, opts *ScriptOptions) (*Script, error) {
	opts = cmp.Or(opts, &ScriptOptions{})
	given, err := givenAssignments(opts)
	if err != nil {
		return nil, err
	}
	s := &Script{
		given:          given,
		values:         slices.Clone(opts.Values),
		logger:         cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)),
		usedParameters: map[string]bool{},
		usedByMySQL:    map[string]bool{},
	}
	for _, a := range given {
		s.size += len(a.value)
	}

	for _, file := range opts.Init {
		if err := s.add(file); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	initSteps := len(s.steps)
	if err := s.add(ScriptFile{Name: name, Text: text}); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(s.steps) == initSteps {
		return nil, fmt.Errorf("%s: %w", name, ErrNoStatement)
	}
	return s, nil
}

func (s *Script) add(file ScriptFile) error {
	groups, err := scanScript(file.Text, s.values)
	if err != nil {
		return err
	}
	for _, group := range groups {
		s.noteParameters(group)
		steps, err := newSteps(file.Name, group, s.values)
		if err != nil {
			return err
		}
		for _, step := range steps {
			s.steps = append(s.steps, step)
			s.size += len(step.SQL) + len(step.template)
		}
	}
	return nil
}

func (s *Script) noteParameters(tokens []sqlscan.Token) {
	for _, p := range parameters(tokens) {
		s.usedParameters[p.Name] = true
	}
}

// Len returns the number of statements, with those of the Init files.
func (s *Script) Len() int { return len(s.steps) }
