package mysqlsink

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"log/slog"
	"strings"
	"time"
)

const evictTimeout = time.Second

// A turn is the named lock by which replaces of one table take turns.
// Otherwise two new days deadlock, and two copies of a job double the rows.
type turn struct {
	name   string // as a literal
	holder int64  // the id of our connection, while it may hold the lock
}

func newTurn(p *plan) *turn {
	return &turn{name: fmt.Sprintf("'hivebridge:%.20x'", sha256.Sum256([]byte(strings.ToLower(p.database+"\x00"+p.name))))}
}

func (t *turn) take(ctx context.Context, conn session, log *slog.Logger) error {
	for {
		var got bool
		var id int64
		if err := conn.QueryRowContext(ctx, "SELECT COALESCE(GET_LOCK("+t.name+", 5), 0), CONNECTION_ID()").Scan(&got, &id); err != nil {
			return fmt.Errorf("waiting for any other job that replaces rows: %w", err)
		}
		if got {
			t.holder = id
			return nil
		}
		log.InfoContext(ctx, "waiting for another job that replaces rows")
	}
}

func (t *turn) end(ctx context.Context, conn session) {
	cleanup, cancel := context.WithTimeout(ctx, cleanupTimeout)
	defer cancel()
	if conn.exec(cleanup, "ROLLBACK", "DO RELEASE_LOCK("+t.name+")") == nil {
		t.holder = 0
	}
}

// evict ends our session if we hung up on it in our turn. The server would notice that only once its statement
// had ended, and keep every other replace waiting until then.
func (t *turn) evict(ctx context.Context, db *sql.DB) {
	if t.holder == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), evictTimeout)
	defer cancel()
	conn, err := db.Conn(ctx)
	if err != nil {
		return
	}
	defer conn.Close()
	// Behind a proxy this may be another server, where the id is a stranger's.
	var holder sql.NullInt64
	if conn.QueryRowContext(ctx, "SELECT IS_USED_LOCK("+t.name+")").Scan(&holder) == nil && holder.Int64 == t.holder {
		_, _ = conn.ExecContext(ctx, fmt.Sprint("KILL ", t.holder)) // if this fails, the others only wait
	}
}
