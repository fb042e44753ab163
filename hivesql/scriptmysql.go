package hivesql

import (
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// RenderMySQL fills a MySQL statement that goes with the script, such as the delete before an export.
// Placeholders are filled as by [RenderMySQL]. Variables are pasted in as Hive would after the script's last
// statement, but only those that the options or the script set.
//
// What it uses draws no warning from a later run. It must not be called during one.
func (s *Script) RenderMySQL(template string) (string, error) {
	tokens, err := sqlscan.Scan(template, sqlscan.MySQL)
	if err != nil {
		return "", err
	}
	s.noteParameters(tokens)

	// The variables come first, so that a value is encoded for its true place, and is never searched for variables.
	if strings.Contains(template, "${") {
		template, err = s.fillMySQLVariables(tokens)
		if err != nil {
			return "", err
		}
	}
	return RenderMySQL(template, s.values...)
}

func (s *Script) fillMySQLVariables(tokens []sqlscan.Token) (string, error) {
	f := s.newForecast(presetSource(nil), false)
	if err := f.assignGiven(); err != nil {
		return "", err
	}
	if _, err := f.fillAll(s.steps); err != nil {
		return "", err
	}

	var out strings.Builder
	for _, t := range tokens {
		text, err := f.fillMySQLToken(t)
		if err != nil {
			return "", fmt.Errorf("line %d: %w", t.Line, err)
		}
		out.WriteString(text)
	}
	filled, err := sqlscan.Scan(out.String(), sqlscan.MySQL)
	if err != nil {
		return "", fmt.Errorf("once its variables are filled, its %w", err)
	}
	if !samePlaces(tokens, filled) {
		return "", errQuotingChanged
	}

	for i, a := range s.given {
		if f.given[i].Used {
			s.usedByMySQL[a.name] = true
		}
	}
	return out.String(), nil
}

func (f *forecast) fillMySQLToken(t sqlscan.Token) (string, error) {
	if t.Kind == sqlscan.Comment {
		return t.Text, nil
	}
	text, active, err := f.expand(t.Text)
	if err != nil {
		return "", err
	}
	if v, found := sqlscan.FirstVariable(text); found && active {
		return "", errkind.Errorf(ErrUnsetVariable,
			"neither the options nor the script set ${%.80s}, and MySQL cannot ask Hive: %s", v.Name, f.remedy(v.Name))
	}
	return text, nil
}
