package hbasemap

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// maxFamilyLength is the longest name of a family, in bytes, that HBase can store.
const maxFamilyLength = 127

// check returns the first thing that is wrong with the mapping, apart from its types.
func (m *Mapping) check() error {
	if err := m.Key.check(); err != nil {
		return err
	}
	if len(m.Cells) == 0 {
		return errors.New("the mapping has no cells")
	}

	for i, c := range m.Cells {
		if err := c.check(); err != nil {
			return err
		}
		for _, other := range m.Cells[:i] {
			if c.covers(&other) || other.covers(&c) {
				return fmt.Errorf("columns %s and %s both go to %s:%s",
					other.Column, c.Column, c.Family, c.qualifier())
			}
		}
	}
	return nil
}

func (k *Key) check() error {
	computed := k.Salter != nil || k.Func != nil
	switch {
	case len(k.Columns) == 0,
		len(k.Columns) > 1 && !computed,
		k.Salter != nil && k.Func != nil:
		return errors.New("the key needs one column, or columns and either a Salter or a Func")
	case computed && (k.Type != "" || k.Binary):
		return errors.New("a key made by a Salter or a Func takes no Type or Binary")
	}
	return nil
}

func (c *Cell) check() error {
	if !isFamilyName(c.Family) {
		return fmt.Errorf("column %s: %q is not the name of a family", c.Column, c.Family)
	}
	if c.WholeFamily && (c.Type != "" || c.Binary || c.Null != Null{}) {
		return fmt.Errorf("column %s: a whole family takes no Type, Binary or Null", c.Column)
	}
	return nil
}

func isFamilyName(name string) bool {
	if name == "" || len(name) > maxFamilyLength || name[0] == '.' {
		return false
	}
	return !strings.ContainsAny(name, `:/\`) && !strings.ContainsFunc(name, unicode.IsControl)
}

// covers reports whether c could write to the place of other.
func (c *Cell) covers(other *Cell) bool {
	if c.Family != other.Family {
		return false
	}
	if c.WholeFamily {
		return strings.HasPrefix(other.qualifier(), c.Qualifier)
	}
	return c.qualifier() == other.qualifier()
}
