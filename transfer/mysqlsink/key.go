package mysqlsink

import (
	"errors"
	"fmt"
	"slices"
)

const unsafeKeyHint = ": the AllowUnsafeKey option (--allow-unsafe-key) accepts that"

func contains(all, some []*column) bool {
	return !slices.ContainsFunc(some, func(c *column) bool { return !slices.Contains(all, c) })
}

// identifies reports whether equal values in the key's columns mean one row.
func (t *table) identifies(key []*column) bool {
	return slices.ContainsFunc(t.unique, func(x index) bool { return !x.partial && contains(key, x.columns) })
}

func (t *table) isUniqueIndex(key []*column) bool {
	return slices.ContainsFunc(t.unique, func(x index) bool { return !x.partial && contains(key, x.columns) && contains(x.columns, key) })
}

func (p *plan) checkKey(mode mode, allowUnsafe bool) error {
	switch {
	case len(p.key) == 0:
		return errors.New("the key names no column")
	case !contains(p.columns, p.key):
		return fmt.Errorf("the key (%s) is not among the columns written", quotedNames(p.key))
	case mode == updating && len(p.key) == len(p.columns):
		return errors.New("every column is in the key, so there is nothing to update")
	case allowUnsafe || mode == updating && p.identifies(p.key):
		return nil
	case !p.isUniqueIndex(p.key):
		return fmt.Errorf("the key (%s) is not a unique index, so rows could be doubled or overwritten"+unsafeKeyHint, quotedNames(p.key))
	}
	// An upsert fires on any unique index. One is harmless if it includes the key, or a column
	// that a new row fills with a new id or with NULL.
	neverEqual := func(c *column) bool {
		return !slices.Contains(p.columns, c) && (c.autoIncrement || c.nullable && !c.hasDefault && !c.generated)
	}
	for _, x := range p.unique {
		if !contains(x.columns, p.key) && !slices.ContainsFunc(x.columns, neverEqual) {
			return fmt.Errorf("the unique index %s could make a row overwrite one with another key"+unsafeKeyHint, x.name)
		}
	}
	return nil
}
