package hivesql

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Column is a column of a Hive table.
type Column struct {
	Name    string
	Type    Type
	Comment string
}

// Type is a Hive type, such as "bigint", "decimal(20,0)" or "map<string,int>". Letter case does not matter.
type Type string

// Base returns the type's name in lower case, without its arguments: "decimal" or "map".
func (t Type) Base() string {
	name := string(t)
	if i := strings.IndexAny(name, "(<"); i >= 0 {
		name = name[:i]
	}
	name = strings.ToLower(strings.TrimSpace(name))
	if canonical, ok := synonyms[name]; ok {
		return canonical
	}
	return name
}

var synonyms = map[string]string{"integer": "int", "numeric": "decimal", "double precision": "double"}

// typeSizes captures the one or two numbers in brackets after a type's name.
var typeSizes = regexp.MustCompile(`^[^<(]*\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)`)

// defaultDecimalPrecision is the precision of a decimal that is declared without one.
const defaultDecimalPrecision = 10

// Size returns the length of a char or varchar, or the precision and scale of a decimal. Otherwise it gives zeros.
func (t Type) Size() (size, scale int) {
	if match := typeSizes.FindStringSubmatch(string(t)); match != nil {
		size, _ = strconv.Atoi(match[1])
		scale, _ = strconv.Atoi(match[2])
		return size, scale
	}
	if t.Base() == "decimal" {
		return defaultDecimalPrecision, 0
	}
	return 0, 0
}

// SQL returns the type as DDL writes it, or an error if it is none. Equal types give equal text.
func (t Type) SQL() (string, error) {
	p := typeParser{rest: string(t)}
	valid := p.parseType(0)
	if !valid || strings.TrimSpace(p.rest) != "" {
		return "", fmt.Errorf("%.200q is not a Hive type", string(t))
	}
	return p.out.String(), nil
}
