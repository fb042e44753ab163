package hivesql

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/internal/variables"
)

// Session is what a [Script] needs of a server. Package hs2 supplies it.
// A name has its namespace, as in hivevar:day, hiveconf:tez.queue.name, env:HOME or system:user.name.
type Session interface {
	// Variable returns the value that a name has now.
	Variable(ctx context.Context, name string) (value string, isSet bool, err error)
	// SetVariable assigns exactly this value, apart from the variables in it, which the server fills.
	SetVariable(ctx context.Context, name, value string) error
	// IsSpark reports whether the server is Spark's, which keeps settings and variables together.
	IsSpark(ctx context.Context) (bool, error)
}

// Preview returns the statements with their variables filled, after a SET for each of the options' Settings.
// It needs no server. Preset are the variables that the session would start with, named as in [Session], or nil.
//
// It makes the checks of [Script.Run]. A setting, system property or environment variable that only a server
// could know stays in the text, with a warning.
func (s *Script) Preview(preset map[string]string) ([]Statement, error) {
	source := presetSource(preset)
	f := s.newForecast(source, false)
	f.offline = true
	filled, err := f.checkScript(source)
	if err != nil {
		return nil, err
	}

	var settings []Statement
	for i, a := range s.given {
		if a.isSetting() {
			settings = append(settings, Statement{SQL: "SET " + variables.ShortName(a.name) + "=" + f.given[i].Text})
		}
	}
	return slices.Concat(settings, filled), nil
}

func presetSource(preset map[string]string) variables.Source {
	return func(name string) (string, bool, error) {
		value, isSet := preset[name]
		return value, isSet, nil
	}
}

// Run serves clients such as hs2.Session.RunScript, which is what a program calls.
//
// It checks the whole script, and sets the options' variables and settings. Then it calls execute for each
// statement, with the text to send and with what the server will make of that. It stops at the first failure.
func (s *Script) Run(ctx context.Context, session Session, execute func(sql string, filled Statement) error) error {
	source := func(name string) (string, bool, error) { return session.Variable(ctx, name) }
	spark := false
	if s.hasVariables() {
		var err error
		if spark, err = session.IsSpark(ctx); err != nil {
			return err
		}
	}
	filled, err := s.newForecast(source, spark).checkScript(source)
	if err != nil {
		return err
	}

	for _, a := range s.given {
		if err := session.SetVariable(ctx, a.name, a.value); err != nil {
			return fmt.Errorf("%v: %w", a, err)
		}
	}
	for i, step := range s.steps {
		if err := execute(step.SQL, filled[i]); err != nil {
			return fmt.Errorf("%s: %w", step.where(step.Line), err)
		}
		if !isReset(step) {
			continue
		}

		// Each server has its own idea of what RESET forgets, so what follows is checked again.
		again, err := s.newForecast(source, spark).checkAfterReset(s.steps[i+1:])
		if err != nil {
			return err
		}
		copy(filled[i+1:], again)
	}
	return nil
}

func (s *Script) hasVariables() bool {
	return len(s.given) > 0 || slices.ContainsFunc(s.steps, func(s step) bool { return strings.Contains(s.SQL, "${") })
}

var resetCommand = regexp.MustCompile(`(?i)^reset(?:\s|$)`)

func isReset(s step) bool { return resetCommand.MatchString(s.SQL) }

// checkScript returns every statement filled, and passes on the warnings.
func (f *forecast) checkScript(source variables.Source) ([]Statement, error) {
	if err := f.assignGiven(); err != nil {
		return nil, err
	}
	filled, err := f.fillAll(f.script.steps)
	if err != nil {
		return nil, err
	}
	if err := f.settlePending(); err != nil {
		return nil, err
	}
	if err := f.warnOfUnused(source); err != nil {
		return nil, err
	}

	for _, warning := range f.warnings {
		f.script.logger.Warn(warning)
	}
	return filled, errors.Join(f.unset...)
}

// checkAfterReset fills the steps up to the next RESET.
func (f *forecast) checkAfterReset(steps []step) ([]Statement, error) {
	if next := slices.IndexFunc(steps, isReset); next >= 0 {
		steps = steps[:next]
	}
	filled, err := f.fillAll(steps)
	if err != nil {
		return nil, err
	}
	return filled, errors.Join(f.unset...)
}
