package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hivebridge/hivebridge/internal/errkind"
)

// A step is what Map and FlatMap share: it carries columns over by name, and acts on the function's result.
type step struct {
	src *Record
	out *columnIndex

	carry     []int // for each output column, the input column of its name, or -1
	ambiguous []int // the output columns whose name the input has twice
	anyOutput bool  // whether any row has been kept
	finished  bool
	err       error // a mistake in a name
}

// unset is a NULL that can be told from any that a function stores.
var unset = Value{kind: KindNull, bits: 1}

func newStep(in, out Schema) *step {
	s := &step{src: &Record{columns: newColumnIndex(in)}}
	if out == nil {
		s.out = newColumnIndex(in)
		for i := range in {
			s.carry = append(s.carry, i)
		}
		return s
	}

	s.out = newColumnIndex(out)
	s.err = errors.Join(in.check(), out.check())
	for i, c := range out {
		from := -1
		found := in.find(c.Name)
		switch {
		case len(found) == 1:
			from = found[0]
		case len(found) > 1:
			s.ambiguous = append(s.ambiguous, i)
		}
		s.carry = append(s.carry, from)
	}
	return s
}

// requireAllCarried is for a step with no function, in which a new column could only be a mistake.
func (s *step) requireAllCarried() {
	for i, from := range s.carry {
		if from < 0 && s.err == nil {
			_, s.err = s.src.columns.schema.Index(s.out.schema[i].Name)
		}
	}
}

func (s *step) newOutput() *Record {
	return &Record{columns: s.out, row: make(Row, len(s.out.schema))}
}

// prefill gives an output the values that it shares with the present input.
func (s *step) prefill(dst *Record) {
	dst.load(s.src.origin, dst.row)
	for i, from := range s.carry {
		if from >= 0 {
			dst.row[i] = s.src.row[from]
		} else {
			dst.row[i] = Null()
		}
	}
	for _, i := range s.ambiguous {
		dst.row[i] = unset
	}
}

// judge acts on what the function returned for the present input, and reports whether to keep its outputs.
func (s *step) judge(b *Batch, result error, outputs ...*Record) (keep bool, err error) {
	if misnamed := errors.Join(s.src.columns.misnamed, s.out.misnamed); misnamed != nil {
		return false, s.failure(misnamed)
	}
	// A getter that failed gave the function a zero, so a skip or a success cannot be trusted.
	claimsNoFault := result == nil || errors.Is(result, ErrSkip)
	if bad := s.failedGetter(outputs); bad != nil && claimsNoFault {
		result = bad
	}

	if result == nil {
		s.anyOutput = true
		err := s.checkAmbiguous(outputs)
		return err == nil, err
	}
	if errors.Is(result, ErrSkip) {
		b.Skip()
		return false, nil
	}
	if bad := asBadRow(result, s.src.origin); bad != nil {
		bad.Row = s.src.row
		bad.Schema = s.src.columns.schema
		return false, b.Reject(bad)
	}
	return false, s.failure(result)
}

func (s *step) failure(err error) error { return fmt.Errorf("mapping %v: %w", s.src.origin, err) }

func (s *step) failedGetter(outputs []*Record) *RowError {
	if s.src.bad != nil {
		return s.src.bad
	}
	for _, dst := range outputs {
		if dst.bad != nil {
			return dst.bad
		}
	}
	return nil
}

// checkAmbiguous fails if an output would hold NULL only because two input columns have its name.
func (s *step) checkAmbiguous(outputs []*Record) error {
	for _, i := range s.ambiguous {
		for _, dst := range outputs {
			if dst.row[i] == unset {
				_, err := s.src.columns.schema.Index(s.out.schema[i].Name)
				return s.failure(fmt.Errorf("%w: rename one, or set the column in the function", err))
			}
		}
	}
	return nil
}

// finish is called at the end of the input. It returns io.EOF, unless a column looks misspelt.
func (s *step) finish(ctx context.Context, b *Batch) error {
	if s.finished || !s.anyOutput {
		return io.EOF
	}
	s.finished = true

	isSet := s.out.used()
	for i, c := range s.out.schema {
		if s.carry[i] >= 0 || isSet[i] {
			continue
		}
		if meant := s.unreadInputLike(c.Name); meant != "" {
			s.err = errkind.Errorf(ErrSchemaMismatch, "column %q is never set, and the input's %q is never read: "+
				"correct the name, or set the column to NULL in the function", c.Name, meant)
			return s.err
		}
		b.Ledger().Logger().WarnContext(ctx,
			"a new column is never set, so it is NULL in every row", "column", c.Name)
	}
	return io.EOF
}

// unreadInputLike returns the name of an input column that goes nowhere and nearly has the given name.
func (s *step) unreadInputLike(name string) string {
	isRead := s.src.columns.used()
	for _, from := range s.carry {
		if from >= 0 {
			isRead[from] = true
		}
	}
	for i, c := range s.src.columns.schema {
		if !isRead[i] && nearlySame(c.Name, name) {
			return c.Name
		}
	}
	return ""
}

// nearlySame reports whether two names differ only in case, underscores, and one typing error.
// Names that differ in a digit, such as pv1 and pv2, are different on purpose. So are short ones
// with another first letter, such as date and rate.
func nearlySame(a, b string) bool {
	a = strings.ToLower(strings.ReplaceAll(a, "_", ""))
	b = strings.ToLower(strings.ReplaceAll(b, "_", ""))
	const shortest = 3 // below this, any two names are one error apart
	if min(len(a), len(b)) < shortest {
		return a == b
	}
	const longestShort = 5
	if len(a) <= longestShort && len(a) == len(b) && a[0] != b[0] && a[1:] == b[1:] {
		return false
	}

	// What is left after the common start and end is the difference.
	for a != "" && b != "" && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	oneLetter := len(a) <= 1 && len(b) <= 1
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return (oneLetter || swapped) && !strings.ContainsAny(a+b, "0123456789")
}
