package hivesql

import (
	"maps"
	"slices"

	"github.com/hivebridge/hivebridge/internal/variables"
)

// warnOfUnused names the values that were given in vain, since one may be misspelt.
func (f *forecast) warnOfUnused(source variables.Source) error {
	s := f.script
	unused := map[string]bool{}
	for _, values := range s.values {
		if values == nil {
			continue
		}
		for name := range values.names() {
			if !s.usedParameters[name] {
				unused[name] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		f.warn("the parameter %s is given and never used: there is no {$%[1]s}", name)
	}

	for i, a := range s.given {
		if f.given[i].Used || s.usedByMySQL[a.name] || hadoopSetting.MatchString(a.name) {
			continue
		}
		if a.isSetting() {
			_, serverHasIt, err := source(a.name)
			if err != nil {
				return err
			}
			if serverHasIt {
				continue
			}
		}
		f.warn("%v is given and never used", a)
	}
	return nil
}
