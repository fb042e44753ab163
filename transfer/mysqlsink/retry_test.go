package mysqlsink

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/hivebridge/hivebridge/transfer"
)

var (
	errDeadlock = &mysql.MySQLError{Number: 1213, Message: "deadlock"}
	errTooLarge = &mysql.MySQLError{Number: 3100, Message: "the transaction passes the group's limit"}
	errSignal   = &mysql.MySQLError{Number: 1644, SQLState: [5]byte([]byte("45000")), Message: "not that one"}
)

// numbers returns rows from 1 to count.
func numbers(count int64) transfer.Source {
	var rows []transfer.Row
	for n := range count {
		rows = append(rows, transfer.Row{transfer.Int(n + 1)})
	}
	return transfer.FromSlice(transfer.Strings("n"), rows)
}

func TestOnlyAFailureThatIsSurelyUndoneIsTriedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		times     int
		statement string
		failure   error

		wantAttempts int
		wantErr      string
	}{
		"two deadlocks":        {2, "INSERT", errDeadlock, 3, "<nil>"},
		"endless deadlocks":    {9, "INSERT", errDeadlock, 5, "5 attempts failed"},
		"a lost connection":    {1, "INSERT", mysql.ErrInvalidConn, 2, "<nil>"},
		"a conflict at COMMIT": {1, "COMMIT", errDeadlock, 2, "<nil>"},
		"a refused COMMIT":     {1, "COMMIT", errTooLarge, 1, "the group's limit"},
		"an unanswered COMMIT": {1, "COMMIT", mysql.ErrInvalidConn, 1, ErrOutcomeUnknown.Error()},
	} {
		synctest.Test(t, func(t *testing.T) {
			server := &scriptedServer{}
			server.failFirst(c.times, c.statement, c.failure)
			stats, err := transfer.Copy(t.Context(), Append(server.open(t), "t", nil), numbers(3), nil)

			attempts := server.count("START TRANSACTION")
			isUnknown := errors.Is(err, ErrOutcomeUnknown)
			if attempts != c.wantAttempts || !strings.Contains(fmt.Sprint(err), c.wantErr) {
				t.Errorf("%s: %d attempts, %v", name, attempts, err)
			}
			if isUnknown != (name == "an unanswered COMMIT") || (err == nil) != (stats.Written == 3) {
				t.Errorf("%s: %v, %v", name, stats, err)
			}
		})
	}
}

func TestARejectIsReportedOnceInAllAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &scriptedServer{}
		server.fail = func(statement string, args []driver.Value) error {
			switch {
			case statement == "COMMIT" && server.count("COMMIT") == 1:
				return errDeadlock
			case slices.Contains(args, driver.Value(int64(1500))):
				return errSignal
			}
			return nil
		}
		var rejected []int64
		opts := &transfer.Options{MaxRejects: 1, OnReject: func(bad *transfer.RowError) error {
			rejected = append(rejected, bad.Origin.Line)
			return nil
		}}

		stats, err := transfer.Copy(t.Context(), Append(server.open(t), "t", nil), numbers(3000), opts)
		if err != nil || stats.Written != 2999 || !slices.Equal(rejected, []int64{1500}) {
			t.Error(stats, err, rejected)
		}
	})
}

func TestWhatAClusterCannotDoIsSaidInBegin(t *testing.T) {
	var log strings.Builder
	begin := func(server *scriptedServer, opts Options) error {
		opts.Logger = slog.New(slog.NewTextHandler(&log, nil))
		sink := Replace(server.open(t), "t", All(), &opts)
		return errors.Join(sink.Begin(t.Context(), transfer.Strings("n"), nil), sink.Abort(t.Context()))
	}
	forbidding := &scriptedServer{}
	forbidding.failFirst(9, "SELECT IF(GET_LOCK", &mysql.MySQLError{Number: 1105, Message: "prohibited"})

	for _, server := range []*scriptedServer{forbidding, {fakeLock: true}} {
		if err := begin(server, Options{}); !strings.Contains(fmt.Sprint(err), "the NoLock option") {
			t.Error(err)
		}
		if err := begin(server, Options{NoLock: true}); err != nil {
			t.Error(err)
		}
	}
	if err := begin(&scriptedServer{version: "8.0.11-TiDB-v7.5.1"}, Options{Bulk: true}); !errors.Is(err, ErrNoBulk) {
		t.Error(err)
	}
	if err := begin(&scriptedServer{galera: true}, Options{}); err != nil || !strings.Contains(log.String(), "Galera") {
		t.Error(err, log.String())
	}
}

func TestARateLimitSpacesTheStatements(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &scriptedServer{}
		start := time.Now() // this clock is the test's own, and moves only when all goroutines wait
		var sentAt []time.Duration
		server.fail = func(statement string, _ []driver.Value) error {
			if strings.HasPrefix(statement, "INSERT") {
				sentAt = append(sentAt, time.Since(start).Round(time.Millisecond))
			}
			return nil
		}

		opts := &transfer.Options{RowsPerSecond: 100}
		_, err := transfer.Copy(t.Context(), Append(server.open(t), "t", nil), numbers(30), opts)
		if got := fmt.Sprint(sentAt, err); got != "[0s 100ms 200ms] <nil>" {
			t.Error(got)
		}
	})
}

func TestACancellationEndsTheWaitBetweenAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &scriptedServer{}
		server.failFirst(9, "INSERT", errDeadlock)
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()

		_, err := transfer.Copy(ctx, Replace(server.open(t), "t", All(), nil), numbers(1), nil)
		if !errors.Is(err, context.DeadlineExceeded) || server.count("INSERT") != 1 || server.count("COMMIT") != 0 {
			t.Error(err, server.statements)
		}
	})
}
