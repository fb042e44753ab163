package fault

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/go-sql-driver/mysql"

	"github.com/hivebridge/hivebridge/internal/mysqlconn"
)

// A warning is a statement that the server accepted with a remark.
type warning struct{ *mysql.MySQLError }

func (w warning) Unwrap() error { return w.MySQLError }

// IsWarning reports whether the statement that gave err has taken effect.
func IsWarning(err error) bool {
	_, ok := errors.AsType[warning](err)
	return ok
}

// These warnings are about the statement's wording or the binary log, and say nothing of the data.
const (
	deprecatedSyntax        = 1287
	unsafeForBinaryLog      = 1592
	deprecatedFeature       = 1681
	deprecatedUTF8Alias     = 3719
	deprecatedUTF8Collation = 3778
)

var harmless = []uint16{
	deprecatedSyntax, unsafeForBinaryLog, deprecatedFeature, deprecatedUTF8Alias, deprecatedUTF8Collation,
}

// Warnings returns the warnings and notes that the last statement gave about its data, in order.
func Warnings(ctx context.Context, session *mysqlconn.Session) ([]error, error) {
	count, err := session.Number(ctx, "SHOW COUNT(*) WARNINGS")
	if err != nil || count == 0 {
		return nil, err
	}
	listed, err := session.Query(ctx, "SHOW WARNINGS")
	if err != nil {
		return nil, err
	}

	var warnings []error
	for _, row := range listed {
		code, _ := strconv.ParseUint(row.Text("Code"), 10, 16) // one that cannot be read is not harmless
		if !slices.Contains(harmless, uint16(code)) {
			warnings = append(warnings, warning{&mysql.MySQLError{Number: uint16(code), Message: row.Text("Message")}})
		}
	}
	if int64(len(listed)) < count {
		warnings = append(warnings, warning{&mysql.MySQLError{Message: "max_error_count hides some warnings"}})
	}
	return warnings, nil
}

// FirstWarning returns the first of [Warnings], or the failure to read them, or nil.
func FirstWarning(ctx context.Context, session *mysqlconn.Session) error {
	warnings, err := Warnings(ctx, session)
	if len(warnings) == 0 {
		return err
	}
	return warnings[0]
}
