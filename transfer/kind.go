package transfer

import "strconv"

// Kind is what a Value holds.
type Kind uint8

// The kinds. Arrays, maps, structs and intervals travel as KindString.
const (
	KindNull Kind = iota // as a column's kind: not known
	KindBool
	KindInt
	KindFloat
	KindDecimal
	KindString
	KindBytes
	KindDate
	KindTimestamp
)

var kindNames = [...]string{
	KindNull:      "null",
	KindBool:      "bool",
	KindInt:       "int",
	KindFloat:     "float",
	KindDecimal:   "decimal",
	KindString:    "string",
	KindBytes:     "bytes",
	KindDate:      "date",
	KindTimestamp: "timestamp",
}

// heldAsText reports whether a Value of this kind is in its text field. It relies on the order of the kinds.
func (k Kind) heldAsText() bool { return k >= KindDecimal }

// String returns the kind's name, such as "decimal".
func (k Kind) String() string {
	if int(k) < len(kindNames) {
		return kindNames[k]
	}
	return "kind " + strconv.Itoa(int(k))
}
