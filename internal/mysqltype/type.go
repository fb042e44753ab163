// Package mysqltype reads a column type as MySQL and MariaDB print it.
package mysqltype

import (
	"regexp"
	"strconv"
	"strings"
)

// Type is a parsed column type.
type Type struct {
	Base        string // in lower case, such as "decimal"
	Size, Scale int    // the numbers in brackets, or zero
	Unsigned    bool
	Members     []string // of an enum or set
}

// defaultDecimalPrecision is the precision of a decimal that is declared without one.
const defaultDecimalPrecision = 10

var (
	// nameAndSizes matches any text. It captures a type's name, size and scale, each of which may be empty.
	nameAndSizes = regexp.MustCompile(`^\s*(\w*)\s*(?:\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\))?`)

	quotedMember  = regexp.MustCompile(`'(?:[^']|'')*'`)
	memberEscapes = strings.NewReplacer(`''`, `'`, `\\`, `\`, `\n`, "\n", `\r`, "\r", `\0`, "\x00")

	binaryTypes = regexp.MustCompile(`binary$|blob$|^geom|point$|linestring$|polygon$|^vector$`)
	// otherTypes are the types that are not integers, text or binary.
	otherTypes = regexp.MustCompile(
		`^(?:bit|year|float|double|decimal|date|datetime|timestamp|time|enum|set|json|uuid|inet[46])$`)
)

var synonyms = map[string]string{
	"integer": "int",
	"numeric": "decimal",
	"real":    "double",
	"bool":    "tinyint",
	"boolean": "tinyint",
}

var integerBits = map[string]int{"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "bigint": 64}

// Parse reads text such as "decimal(10,2) unsigned". A type that it does not know keeps its name.
func Parse(text string) Type {
	match := nameAndSizes.FindStringSubmatch(text)
	t := Type{Base: strings.ToLower(match[1])}
	if canonical, ok := synonyms[t.Base]; ok {
		t.Base = canonical
	}

	if t.Base == "enum" || t.Base == "set" {
		for _, quoted := range quotedMember.FindAllString(text, -1) {
			t.Members = append(t.Members, memberEscapes.Replace(quoted[1:len(quoted)-1]))
		}
		return t
	}

	t.Size, _ = strconv.Atoi(match[2])
	t.Scale, _ = strconv.Atoi(match[3])
	t.Unsigned = strings.Contains(strings.ToLower(text), " unsigned")
	if t.Base == "decimal" && t.Size == 0 {
		t.Size = defaultDecimalPrecision
	}
	return t
}

// IntegerBits returns the width of an integer type, or zero.
func (t Type) IntegerBits() int { return integerBits[t.Base] }

// IsText reports whether the type holds characters.
func (t Type) IsText() bool {
	return t.Base == "char" || t.Base == "varchar" || strings.HasSuffix(t.Base, "text")
}

// IsBinary reports whether the type holds bytes. Spatial values and vectors do.
func (t Type) IsBinary() bool { return binaryTypes.MatchString(t.Base) }

// IsPrinted reports whether a server could print text as a column's type.
// A synonym, such as "integer", is never printed.
func IsPrinted(text string) bool {
	t := Parse(text)
	known := t.IntegerBits() > 0 || t.IsText() || t.IsBinary() || otherTypes.MatchString(t.Base)
	nameAsWritten := nameAndSizes.FindStringSubmatch(text)[1]
	return known && strings.EqualFold(nameAsWritten, t.Base)
}
