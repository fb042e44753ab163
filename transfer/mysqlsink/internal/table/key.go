package table

import (
	"errors"
	"fmt"
	"slices"
)

const unsafeKeyHint = "the AllowUnsafeKey option accepts that"

// Identifies reports whether equal values in those columns mean one row.
func (t *Table) Identifies(key Columns) bool {
	return slices.ContainsFunc(t.Unique, func(index Index) bool {
		return !index.Partial && key.Includes(index.Columns)
	})
}

// IsUniqueIndex reports whether a unique index has just those columns, in any order.
func (t *Table) IsUniqueIndex(key Columns) bool {
	return slices.ContainsFunc(t.Unique, func(index Index) bool {
		return !index.Partial && key.Includes(index.Columns) && index.Columns.Includes(key)
	})
}

// CheckUpdateKey refuses a key under which an update could change other rows than its own.
func (l *Layout) CheckUpdateKey(allowUnsafe bool) error {
	if err := l.checkKeyIsWritten(); err != nil {
		return err
	}
	if len(l.Key) == len(l.Written) {
		return errors.New("every column is in the key, so there is nothing to update")
	}
	if allowUnsafe || l.Identifies(l.Key) {
		return nil
	}
	return l.errNotUnique()
}

// CheckUpsertKey refuses a key under which an upsert could double a row, or overwrite another.
func (l *Layout) CheckUpsertKey(allowUnsafe bool) error {
	if err := l.checkKeyIsWritten(); err != nil {
		return err
	}
	if allowUnsafe {
		return nil
	}
	if !l.IsUniqueIndex(l.Key) {
		return l.errNotUnique()
	}

	// An upsert fires on any unique index. One is harmless if it includes the key, or a column that never clashes.
	for _, index := range l.Unique {
		if !index.Columns.Includes(l.Key) && !slices.ContainsFunc(index.Columns, l.neverClashes) {
			return fmt.Errorf("the unique index %s could make a row overwrite one with another key: %s",
				index.Name, unsafeKeyHint)
		}
	}
	return nil
}

// neverClashes reports whether the server fills a new row's column with a new id, or with NULL.
func (l *Layout) neverClashes(c *Column) bool {
	defaultsToNull := c.Nullable && !c.HasDefault && !c.Generated
	return !slices.Contains(l.Written, c) && (c.AutoIncrement || defaultsToNull)
}

func (l *Layout) checkKeyIsWritten() error {
	if len(l.Key) == 0 {
		return errors.New("the key names no column")
	}
	if !l.Written.Includes(l.Key) {
		return mismatch("the key (%s) is not among the columns written", l.Key.Quoted())
	}
	return nil
}

func (l *Layout) errNotUnique() error {
	return fmt.Errorf("the key (%s) is not a unique index, so rows could be doubled or overwritten: %s",
		l.Key.Quoted(), unsafeKeyHint)
}
