package mysqlsink

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
)

const (
	maxCachedIDs = 100000
	maxRaces     = 100
)

// DimensionTable names a table that gives each natural key an id.
type DimensionTable struct {
	Table string
	// ID is an integer column. If it is not AUTO_INCREMENT it must be unique, and a new row gets the highest id plus one.
	ID string
	// Key must be a unique index. Its collation says which keys are the same.
	Key []string
	// Extra columns are filled when a row is added, and never changed.
	Extra []string
}

// Dimension looks up ids, and adds the keys that are new. It is safe for concurrent use, also by several programs.
//
// A new row is committed at once, and stays if the run fails. A lookup holds a connection only while it lasts,
// so a sink on the same pool never blocks it.
type Dimension struct {
	db   *sql.DB
	plan *plan
	id   *column

	mu    sync.Mutex
	cache map[string]int64
}

// OpenDimension checks the table.
func OpenDimension(ctx context.Context, db *sql.DB, t DimensionTable) (*Dimension, error) {
	p := &plan{packet: math.MaxInt}
	d := &Dimension{db: db, plan: p, cache: map[string]int64{}}
	err := borrow(ctx, db, func(conn session) (err error) {
		if p.table, err = conn.describe(ctx, t.Table); err != nil {
			return err
		}
		all, err := p.pick(slices.Concat([]string{t.ID}, t.Key, t.Extra))
		if err != nil {
			return err
		}
		d.id, p.columns, p.key = all[0], all[1:], all[1:1+len(t.Key)]
		p.planValues(false, false)
		if !p.isUniqueIndex(p.key) {
			return fmt.Errorf("the key (%s) is not a unique index, so jobs that race would add it twice", quotedNames(p.key))
		}
		if d.id.IntegerBits() == 0 || !d.id.autoIncrement && !p.isUniqueIndex(all[:1]) {
			return fmt.Errorf("column %s must be an integer, and AUTO_INCREMENT or unique", d.id.name)
		}
		return p.checkFilled(all)
	})
	if err != nil {
		return nil, fmt.Errorf("dimension %s: %w", t.Table, err)
	}
	return d, nil
}

// ID takes the values of the key and then of the extra columns. A value that does not fit gives
// an error that marks the row as bad when a transfer.MapFunc returns it.
func (d *Dimension) ID(ctx context.Context, values ...transfer.Value) (int64, error) {
	if len(values) != len(d.plan.columns) {
		return 0, fmt.Errorf("dimension %s: got %d values for %s", d.plan.name, len(values), quotedNames(d.plan.columns))
	}
	row := make(transfer.Row, len(values))
	if _, bad := d.plan.fit(row, values); bad != nil {
		return 0, bad
	}
	var key []byte
	for _, v := range row[:len(d.plan.key)] {
		key = appendValue(key, v)
	}
	d.mu.Lock()
	id, known := d.cache[string(key)]
	d.mu.Unlock()
	if known {
		return id, nil
	}
	err := retry(ctx, slog.New(slog.DiscardHandler), func() error {
		return borrow(ctx, d.db, func(conn session) (err error) {
			id, err = d.findOrAdd(ctx, conn, row)
			return err
		})
	})
	if err != nil {
		return 0, fmt.Errorf("dimension %s, key %v: %w", d.plan.name, values[:len(d.plan.key)], err)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.cache) == maxCachedIDs {
		clear(d.cache)
	}
	d.cache[string(key)] = id
	return id, nil
}

func (d *Dimension) findOrAdd(ctx context.Context, conn session, row transfer.Row) (int64, error) {
	w := &writer{conn: conn, to: d.plan}
	defer w.closeStatements()
	idName, lost := sqlscan.Backtick(d.id.name), errors.New("the row that was added cannot be found")
	for range maxRaces {
		// Each round is a new transaction, so that it sees what a rival has committed.
		if err := conn.exec(ctx, "ROLLBACK", "START TRANSACTION"); err != nil {
			return 0, err
		}
		if id, err := w.lookUp(ctx, idName, row); !errors.Is(err, sql.ErrNoRows) {
			return id, err
		}
		var next sql.NullInt64 // NULL draws from AUTO_INCREMENT
		if !d.id.autoIncrement {
			if err := conn.QueryRowContext(ctx, "SELECT COALESCE(MAX("+idName+"), 0) + 1 FROM "+d.plan.quoted).Scan(&next); err != nil {
				return 0, err
			}
		}
		query := "INSERT INTO " + d.plan.quoted + " (" + quotedNames(d.plan.columns) + ", " + idName + ") VALUES (" + strings.Repeat("?, ", len(row)) + "?)"
		_, err := w.exec(ctx, query, append(d.plan.args(d.plan.columns, row), next))
		if err == nil {
			err = conn.exec(ctx, "COMMIT") // if its outcome is lost, the next attempt looks
		}
		if code(err) == duplicateKey {
			lost = err
		} else if err != nil {
			return 0, err
		}
	}
	return 0, lost
}
