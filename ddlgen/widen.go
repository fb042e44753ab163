package ddlgen

import (
	"slices"

	"github.com/hivebridge/hivebridge/hivesql"
)

var (
	integers      = []string{"tinyint", "smallint", "int", "bigint"}
	integerDigits = []int{3, 5, 10, 19}
)

func sameType(a, b hivesql.Type) bool {
	left, _ := a.SQL()
	right, err := b.SQL()
	return left == right && err == nil
}

// widens reports whether files written as narrow read the same as wide, in every file format.
func widens(wide, narrow hivesql.Type) bool {
	wideSize, wideScale := wide.Size()
	size, scale := narrow.Size()
	switch rank := slices.Index(integers, narrow.Base()); {
	case rank >= 0:
		return slices.Index(integers, wide.Base()) >= rank
	case narrow.Base() == "decimal":
		return wide.Base() == "decimal" && wideScale == scale && wideSize >= size
	case narrow.Base() == "varchar":
		return wide.Base() == "string" || wide.Base() == "varchar" && wideSize >= size
	}
	return sameType(wide, narrow)
}

// holds reports whether every value of narrow is a value of wide.
func holds(wide, narrow hivesql.Type) bool {
	wideSize, wideScale := wide.Size()
	size, scale := narrow.Size()
	rank := slices.Index(integers, narrow.Base())
	if rank >= 0 {
		size = integerDigits[rank]
	}
	switch wide.Base() {
	case "string":
		return narrow.Base() != "binary"
	case "binary":
		return narrow.Base() == "binary" || narrow.Base() == "string"
	case "decimal":
		return (rank >= 0 || narrow.Base() == "decimal") && wideScale >= scale && wideSize-wideScale >= size-scale
	case "double":
		return narrow.Base() == "double" || narrow.Base() == "float" || rank >= 0 && size <= 15
	case "timestamp":
		return narrow.Base() == "timestamp" || narrow.Base() == "date"
	}
	return widens(wide, narrow)
}
