package hivesql

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
)

// Hive's limits on the sizes of types.
const (
	maxDecimalPrecision = 38
	maxCharLength       = 255
	maxVarcharLength    = 65535
)

// maxTypeDepth limits how deep complex types nest, and so how deep the parser recurses.
const maxTypeDepth = 100

var (
	// typeHead matches a type's name and its sizes, but not the members of a complex type.
	typeHead = regexp.MustCompile(`^\s*(?i:double precision|timestamp with local time zone|[a-z]+)` +
		`(?:\s*\(\s*\d+\s*(?:,\s*\d+\s*)?\))?`)
	structFieldName = regexp.MustCompile(`^\s*(` + sqlscan.NamePattern + `)\s*:`)
)

// A typeParser reads a type from rest, and writes it to out as DDL spells it.
// Each method consumes some of rest, and reports whether that was valid.
type typeParser struct {
	rest string
	out  strings.Builder
}

func (p *typeParser) parseType(depth int) bool {
	head := Type(typeHead.FindString(p.rest))
	p.rest = p.rest[len(head):]

	base := head.Base()
	size, scale := head.Size()
	p.out.WriteString(strings.ToUpper(base))

	switch base {
	case "decimal":
		fmt.Fprintf(&p.out, "(%d,%d)", size, scale)
		return size >= 1 && size <= maxDecimalPrecision && scale <= size
	case "char":
		fmt.Fprintf(&p.out, "(%d)", size)
		return size >= 1 && size <= maxCharLength && scale == 0
	case "varchar":
		fmt.Fprintf(&p.out, "(%d)", size)
		return size >= 1 && size <= maxVarcharLength && scale == 0
	case "boolean", "tinyint", "smallint", "int", "bigint", "float", "double",
		"string", "binary", "date", "timestamp", "timestamp with local time zone":
		return !strings.Contains(string(head), "(")
	case "array", "map", "struct", "uniontype":
		if size != 0 || depth >= maxTypeDepth {
			return false
		}
		return p.parseMembers(base, depth+1)
	}
	return false
}

// parseMembers reads the <...> of a complex type.
func (p *typeParser) parseMembers(base string, depth int) bool {
	if !p.accept("<") {
		return false
	}

	count := 0
	for {
		if base == "struct" && !p.parseFieldName() {
			return false
		}
		if !p.parseType(depth) {
			return false
		}
		count++
		if !p.accept(",") {
			break
		}
	}

	if (base == "array" && count != 1) || (base == "map" && count != 2) {
		return false
	}
	return p.accept(">")
}

// parseFieldName reads the "name:" before a member of a struct.
func (p *typeParser) parseFieldName() bool {
	match := structFieldName.FindStringSubmatch(p.rest)
	if match == nil {
		return false
	}
	p.rest = p.rest[len(match[0]):]

	names, _ := sqlscan.Names(match[1], ",") // the pattern has matched one name
	quoted, err := QuoteName(strings.ToLower(names[0]))
	if err != nil {
		return false
	}
	p.out.WriteString(quoted + ":")
	return true
}

// accept reads a punctuation mark, if it comes next.
func (p *typeParser) accept(mark string) bool {
	rest, ok := strings.CutPrefix(strings.TrimSpace(p.rest), mark)
	if ok {
		p.rest = rest
		p.out.WriteString(mark)
	}
	return ok
}
