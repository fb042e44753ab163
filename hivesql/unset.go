package hivesql

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/internal/variables"
)

// ErrUnsetVariable means that a script uses a ${name} that nothing sets. Hive would take it for text.
var ErrUnsetVariable = errors.New("a variable is not set")

// maxUnsetShown is how many variables an error names.
const maxUnsetShown = 10

// noteUnsetIn notes the variables that are left in a step once it is filled.
func (f *forecast) noteUnsetIn(filled string, s step) {
	var lines map[string]int
	for v := range sqlscan.Variables(filled) {
		if lines == nil {
			lines = firstLines(s.Statement)
		}
		// One that came out of another variable has no line of its own.
		f.noteUnset(v.Name, s.where(cmp.Or(lines[v.Name], s.Line)))
	}
}

// firstLines returns the line on which each variable of a statement first stands.
func firstLines(s Statement) map[string]int {
	lines := map[string]int{}
	line, counted := s.Line, 0
	for v := range sqlscan.Variables(s.SQL) {
		line += strings.Count(s.SQL[counted:v.Start], "\n")
		counted = v.Start
		lines[v.Name] = cmp.Or(lines[v.Name], line)
	}
	return lines
}

// noteUnset reports a name, as it is written, the first time that it is found not to be set.
func (f *forecast) noteUnset(name, where string) {
	if f.reported[name] {
		return
	}
	f.reported[name] = true

	isHivevar := strings.HasPrefix(variables.FullName(name, variables.Hivevar), variables.Hivevar)
	if f.offline && !isHivevar && f.mixUp(name) == "" {
		f.warnLeftToServer(name, where)
	} else if len(f.unset) < maxUnsetShown {
		err := errkind.Errorf(ErrUnsetVariable, "%s: nothing sets ${%.80s}: %s", where, name, f.remedy(name))
		f.unset = append(f.unset, err)
	}
}

func (f *forecast) warnLeftToServer(name, where string) {
	f.warn("%s: ${%.80s} is left to the server, and a run stops if that does not set it", where, name)
}

// noteEnvironment warns of each ${env:X} that the server fills, since the hive program read it on the caller's machine.
func (f *forecast) noteEnvironment(s step) {
	for v := range sqlscan.Variables(s.SQL) {
		if strings.HasPrefix(v.Name, variables.Env) && f.table.Has(v.Name) && !f.reported[v.Name] {
			f.reported[v.Name] = true
			f.warn("%s: ${%.80s} comes from the environment of HiveServer2", s.where(s.Line), v.Name)
		}
	}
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
