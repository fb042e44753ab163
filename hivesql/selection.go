package hivesql

import (
	"errors"
	"fmt"
	"strings"
)

// ErrNoPartition means that a table has no partition with the values that a [Selection] asks for.
var ErrNoPartition = errors.New("there is no partition")

// maxPartitionsShown is how many of a table's partitions an error lists, to show how they are spelled.
const maxPartitionsShown = 5

// Selection chooses part of a table. The zero Selection, and nil, choose all of it.
type Selection struct {
	// Columns are returned in this order. Partition columns may be among them.
	Columns []string
	// Partition keeps the partitions that have these values. It need not name every key. It is an error
	// if none has them.
	Partition Partition
	// Filter, if set, keeps only the partitions for which it returns true.
	Filter func(Partition) bool
}

// Choose returns the positions of the partitions that s keeps, among all those of a table.
func (s *Selection) Choose(all []Partition) ([]int, error) {
	if s == nil {
		s = &Selection{}
	}

	var kept []int
	found := false
	for i, p := range all {
		if !s.matches(p) {
			continue
		}
		found = true
		if s.Filter == nil || s.Filter(p) {
			kept = append(kept, i)
		}
	}
	if found || len(s.Partition) == 0 {
		return kept, nil
	}

	if len(all) == 0 {
		return nil, fmt.Errorf("%w %v, nor any other", ErrNoPartition, s.Partition)
	}
	last := all[max(0, len(all)-maxPartitionsShown):]
	return nil, fmt.Errorf("%w %v: the table has %d, ending with %v", ErrNoPartition, s.Partition, len(all), last)
}

// matches reports whether p has every value of s.Partition.
func (s *Selection) matches(p Partition) bool {
	for key, want := range s.Partition {
		if got, ok := p[strings.ToLower(key)]; !ok || got != want {
			return false
		}
	}
	return true
}
