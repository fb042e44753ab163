package hivesql

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/internal/variables"
)

// ErrUnsetVariable means that a script uses a ${name} that nothing sets. Hive would take it for text.
var ErrUnsetVariable = errors.New("a variable is not set")

// maxUnsetShown is how many variables an error names.
const maxUnsetShown = 10

// An unsetVariable is the first use of a name that is not set there.
type unsetVariable struct {
	name  string // as written
	where string
}

// noteUnsetIn notes the variables that are left in a step once it is filled.
func (f *forecast) noteUnsetIn(filled string, s step) {
	for v := range sqlscan.Variables(filled) {
		if f.isNoted(v.Name) {
			continue
		}
		line := s.Line // stays so for one that came out of another variable
		if before, _, found := strings.Cut(s.SQL, "${"+v.Name+"}"); found {
			line += strings.Count(before, "\n")
		}
		f.noteUnset(v.Name, s.where(line))
	}
}

func (f *forecast) isNoted(name string) bool {
	return len(f.unset) == maxUnsetShown ||
		slices.ContainsFunc(f.unset, func(u unsetVariable) bool { return u.name == name })
}

func (f *forecast) noteUnset(name, where string) {
	if !f.isNoted(name) {
		f.unset = append(f.unset, unsetVariable{name: name, where: where})
	}
}

// noteEnvironment warns of ${env:X}, which the hive program read on the caller's machine.
func (f *forecast) noteEnvironment(s step) {
	if !f.offline && strings.Contains(s.SQL, "${"+variables.Env) {
		f.warn("%s: ${env:...} now means the environment of HiveServer2, if that has the name", s.where(s.Line))
	}
}

func (f *forecast) warnLeftToServer(name, where string) {
	f.warn("%s: ${%.80s} is left to the server, and a run stops if that does not set it", where, name)
}

// unsetError reports the variables that are not set, each with its remedy.
func (f *forecast) unsetError() error {
	var problems []error
	for _, u := range f.unset {
		isServers := !strings.HasPrefix(variables.FullName(u.name, variables.Hivevar), variables.Hivevar)
		if f.offline && isServers && f.mixUp(u.name) == "" {
			f.warnLeftToServer(u.name, u.where)
			continue
		}
		problems = append(problems,
			errkind.Errorf(ErrUnsetVariable, "%s: nothing sets ${%.80s}: %s", u.where, u.name, f.remedy(u.name)))
	}
	return errors.Join(problems...)
}

func (f *forecast) remedy(name string) string {
	var remedy string
	switch fullName := variables.FullName(name, variables.Hivevar); {
	case strings.HasPrefix(fullName, variables.Hivevar):
		remedy = "give it in the Variables option"
	case strings.HasPrefix(fullName, variables.Hiveconf):
		remedy = "give it in the Settings option"
	default:
		remedy = fmt.Sprintf("it is looked for on the server, so give %.80s in the Variables option", name)
	}
	if mixUp := f.mixUp(name); mixUp != "" {
		return mixUp + ", or " + remedy
	}
	return remedy
}

// mixUp says how to reach a value that has this name, but is of another kind. It is empty if there is none.
func (f *forecast) mixUp(name string) string {
	fullName := variables.FullName(name, variables.Hivevar)
	short := variables.ShortName(fullName)
	if _, isParameter := lookup(f.script.values, short); isParameter {
		return fmt.Sprintf("%s is given as a parameter, so write {$%[1]s}", short)
	}
	for _, other := range []string{variables.Hivevar + short, variables.Hiveconf + short} {
		if other != fullName && f.table.Has(other) {
			return fmt.Sprintf("write ${%s}, which is set", other)
		}
	}
	return ""
}
