package mysqlconn

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/hivebridge/hivebridge/internal/deadline"
)

// PoolWait is how long to wait for a full pool to free a connection.
type PoolWait time.Duration

// UntilDone waits as long as the context lasts.
const UntilDone PoolWait = 0

// ErrPoolFull means that a [PoolWait] has run out.
var ErrPoolFull = errors.New("the pool has no free connection")

// IsFull reports whether the next user of a pool would have to wait.
func IsFull(pool sql.DBStats) bool {
	return pool.MaxOpenConnections > 0 && pool.InUse >= pool.MaxOpenConnections
}

func connect(ctx context.Context, db *sql.DB, wait PoolWait) (*sql.Conn, error) {
	waiting, stopWaiting := context.WithCancelCause(ctx)
	defer stopWaiting(nil)

	// A slow dial also takes a place in the pool, but it does not count as a wait.
	before := db.Stats()
	isQueued := func() bool {
		now := db.Stats()
		return IsFull(now) && now.WaitCount > before.WaitCount
	}
	if wait != UntilDone {
		timer := time.AfterFunc(time.Duration(wait), func() {
			if isQueued() {
				stopWaiting(ErrPoolFull)
			}
		})
		defer timer.Stop()
	}

	conn, err := db.Conn(waiting)
	switch {
	case err == nil:
		return conn, nil
	case errors.Is(context.Cause(waiting), ErrPoolFull):
		return nil, fmt.Errorf("%w after %v, since all %d are in use, maybe by this job's own source: "+
			"raise SetMaxOpenConns", ErrPoolFull, time.Duration(wait), before.MaxOpenConnections)
	case isQueued():
		return nil, fmt.Errorf("waiting for one of the pool's %d connections: %w", before.MaxOpenConnections, err)
	}
	return nil, fmt.Errorf("connecting to MySQL: %w", cmp.Or(deadline.Err(ctx), err))
}
