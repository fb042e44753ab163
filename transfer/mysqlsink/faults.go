package mysqlsink

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-sql-driver/mysql"

	"github.com/hivebridge/hivebridge/transfer"
)

const attempts = 5

const (
	duplicateKey = 1062
	deadlock     = 1213
)

var (
	// Lock wait timeout, shutdown, network failures, and a session that was killed or timed out.
	transientCodes = []uint16{deadlock, 1205, 1053, 1158, 1159, 1160, 1161, 1317, 1927, 3169, 4031}
	// Faults of a row whose SQLSTATE does not say so: bad strings, DST gaps, partitions, SRIDs, checks.
	rowCodes = []uint16{1299, 1300, 1366, 1526, 3643, 3751, 3752, 3819, 3854, 3988}
)

// final marks an error that no other attempt may follow, whatever it wraps.
type final struct{ error }

func (f final) Unwrap() error { return f.error }

func code(err error) uint16 {
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return e.Number
	}
	return 0
}

func transient(err error) bool {
	if _, ok := errors.AsType[final](err); ok {
		return false
	}
	_, network := errors.AsType[*net.OpError](err)
	return network || slices.Contains(transientCodes, code(err)) ||
		errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone)
}

// aboutRow reports whether the server objected to a row, and not to the statement or the moment.
func aboutRow(err error) bool {
	e, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok || transient(err) {
		return false
	}
	_, warned := errors.AsType[warning](err)
	return warned || slices.Contains(rowCodes, e.Number) || slices.Contains([]string{"01", "22", "23", "45"}, string(e.SQLState[:2]))
}

var columnInMessage = regexp.MustCompile("(?i)column (?:`[^`]*`\\.)*['`]([^'`]+)")

// blamed returns the column that a server's message names, or whose character set it names.
func (p *plan) blamed(err error, row transfer.Row) string {
	m := columnInMessage.FindStringSubmatch(err.Error())
	for i, c := range p.columns {
		if m != nil && strings.EqualFold(m[1], c.name) || strings.Contains(err.Error(), " into "+c.collation+" ") &&
			utf8.RuneCountInString(row[i].Text()) < len(row[i].Text()) {
			return c.name
		}
	}
	return ""
}

func retry(ctx context.Context, log *slog.Logger, try func() error) error {
	for attempt, pause := 1, 100*time.Millisecond; ; attempt, pause = attempt+1, 3*pause {
		err := try()
		if !transient(err) {
			return err
		}
		if attempt == attempts {
			return fmt.Errorf("%d attempts failed: %w", attempts, err)
		}
		log.WarnContext(ctx, "trying the transaction again", "cause", err)
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w, after: %w", ctx.Err(), err)
		case <-time.After(pause/2 + rand.N(pause)):
		}
	}
}
