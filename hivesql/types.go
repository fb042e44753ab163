package hivesql

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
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
	if same, ok := synonyms[name]; ok {
		return same
	}
	return name
}

var synonyms = map[string]string{"integer": "int", "numeric": "decimal", "double precision": "double"}

// Size returns the length of a char or varchar, or the precision and scale of a decimal. Otherwise it gives zeros.
func (t Type) Size() (size, scale int) {
	switch m := sizes.FindStringSubmatch(string(t)); {
	case m != nil:
		size, _ = strconv.Atoi(m[1])
		scale, _ = strconv.Atoi(m[2])
	case t.Base() == "decimal":
		size = 10
	}
	return size, scale
}

// SQL returns the type as DDL writes it, or an error if it is none. Equal types give equal text.
func (t Type) SQL() (string, error) {
	p := typeParser{rest: string(t)}
	if !p.parse(0) || strings.TrimSpace(p.rest) != "" {
		return "", fmt.Errorf("%.200q is not a Hive type", string(t))
	}
	return p.out.String(), nil
}

var (
	sizes      = regexp.MustCompile(`^[^<(]*\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)`)
	simpleType = regexp.MustCompile(`^\s*(?i:double precision|timestamp with local time zone|[a-z]+)(?:\s*\(\s*\d+\s*(?:,\s*\d+\s*)?\))?`)
	field      = regexp.MustCompile(`^\s*(` + sqlscan.NamePattern + `)\s*:`)
)

const maxTypeDepth = 100

type typeParser struct {
	rest string
	out  strings.Builder
}

func (p *typeParser) parse(depth int) bool {
	t := Type(simpleType.FindString(p.rest))
	p.rest = p.rest[len(t):]
	p.out.WriteString(strings.ToUpper(t.Base()))
	size, scale := t.Size()
	switch t.Base() {
	case "decimal":
		fmt.Fprintf(&p.out, "(%d,%d)", size, scale)
		return size >= 1 && size <= 38 && scale <= size
	case "char", "varchar":
		fmt.Fprintf(&p.out, "(%d)", size)
		return size >= 1 && scale == 0 && (size <= 255 || size <= 65535 && t.Base() == "varchar")
	case "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "string", "binary", "date", "timestamp",
		"timestamp with local time zone":
		return !strings.Contains(string(t), "(")
	case "array", "map", "struct", "uniontype":
		return size == 0 && depth < maxTypeDepth && p.members(t.Base(), depth+1)
	}
	return false
}

func (p *typeParser) members(base string, depth int) bool {
	count := 0
	for more := p.take("<"); more; more = p.take(",") {
		if count++; base == "struct" && !p.fieldName() || !p.parse(depth) {
			return false
		}
	}
	return count > 0 && (base != "array" || count == 1) && (base != "map" || count == 2) && p.take(">")
}

func (p *typeParser) fieldName() bool {
	m := field.FindStringSubmatch(p.rest)
	if m == nil {
		return false
	}
	p.rest = p.rest[len(m[0]):]
	names, _ := sqlscan.Names(m[1], ",") // the pattern has matched one name
	quoted, err := QuoteName(strings.ToLower(names[0]))
	p.out.WriteString(quoted + ":")
	return err == nil
}

func (p *typeParser) take(mark string) bool {
	rest, ok := strings.CutPrefix(strings.TrimSpace(p.rest), mark)
	if ok {
		p.rest = rest
		p.out.WriteString(mark)
	}
	return ok
}
