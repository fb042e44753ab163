package ddlgen

import (
	"slices"

	"github.com/hivebridge/hivebridge/hivesql"
)

// integerTypes are Hive's integers, from the narrowest. Each has twice the bits of the one before.
var integerTypes = []string{"tinyint", "smallint", "int", "bigint"}

// integerDigits is the most digits that a value of each integer type has.
var integerDigits = map[string]int{"tinyint": 3, "smallint": 5, "int": 10, "bigint": 19}

// exactDoubleDigits is how many decimal digits a double always keeps.
const exactDoubleDigits = 15

func sameType(a, b hivesql.Type) bool {
	left, _ := a.SQL()
	right, err := b.SQL()
	return left == right && err == nil
}

// widens reports whether files written as narrow read the same as wide, in every file format.
func widens(wide, narrow hivesql.Type) bool {
	wideSize, wideScale := wide.Size()
	narrowSize, narrowScale := narrow.Size()
	narrowRank := slices.Index(integerTypes, narrow.Base())

	switch {
	case narrowRank >= 0:
		return slices.Index(integerTypes, wide.Base()) >= narrowRank
	case narrow.Base() == "decimal":
		return wide.Base() == "decimal" && wideScale == narrowScale && wideSize >= narrowSize
	case narrow.Base() == "varchar":
		return wide.Base() == "string" || (wide.Base() == "varchar" && wideSize >= narrowSize)
	}
	return sameType(wide, narrow)
}

// holds reports whether every value of narrow is a value of wide.
func holds(wide, narrow hivesql.Type) bool {
	narrowSize, narrowScale := narrow.Size()
	digits, isInteger := integerDigits[narrow.Base()]
	if isInteger {
		narrowSize = digits
	}

	switch wide.Base() {
	case "string":
		return narrow.Base() != "binary"
	case "binary":
		return narrow.Base() == "binary" || narrow.Base() == "string"
	case "decimal":
		if !isInteger && narrow.Base() != "decimal" {
			return false
		}
		wideSize, wideScale := wide.Size()
		return wideScale >= narrowScale && wideSize-wideScale >= narrowSize-narrowScale
	case "double":
		if isInteger {
			return digits <= exactDoubleDigits
		}
		return narrow.Base() == "double" || narrow.Base() == "float"
	case "timestamp":
		return narrow.Base() == "timestamp" || narrow.Base() == "date"
	}
	return widens(wide, narrow)
}
