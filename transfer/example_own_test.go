package transfer_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// distinct leaves out each row whose first value it has seen before.
type distinct struct {
	*transfer.Upstream
	seen map[transfer.Value]bool
}

func newDistinct(src transfer.Source) transfer.Source {
	return &distinct{Upstream: transfer.NewUpstream(src), seen: map[transfer.Value]bool{}}
}

func (d *distinct) Read(ctx context.Context, b *transfer.Batch) error {
	return d.Feed(ctx, b, func(origin transfer.Origin, row transfer.Row) error {
		if d.seen[row[0]] {
			b.Skip()
			return nil
		}
		d.seen[row[0]] = true
		b.Add(origin, row)
		return nil
	})
}

// A source of one's own wraps another.
func ExampleUpstream() {
	shops := transfertest.NewSource(transfer.Strings("shop"),
		transfertest.Row("north"), transfertest.Row("south"), transfertest.Row("north"))

	var sink transfertest.Sink
	stats, err := transfer.Copy(context.Background(), &sink, newDistinct(shops), nil)
	fmt.Println(sink.Rows, stats, err)
	// Output: [[north] [south]] 3 read, 2 written, 1 skipped, 0 rejected <nil>
}

// A cache gives the name for an id. Its sink replaces all of it at once.
type cache struct{ names map[int64]transfer.Value }

type cacheRun struct {
	cache  *cache
	ledger *transfer.Ledger
	names  map[int64]transfer.Value
	rows   int64
}

func (c *cache) sink() transfer.Sink { return transfer.NewSink(c.begin) }

func (c *cache) begin(_ context.Context, schema transfer.Schema, ledger *transfer.Ledger) (transfer.Run, error) {
	if len(schema) != 2 {
		return nil, errors.New("the cache takes an id and a name")
	}
	return &cacheRun{cache: c, ledger: ledger, names: map[int64]transfer.Value{}}, nil
}

func (r *cacheRun) Write(_ context.Context, b *transfer.Batch) error {
	for i := range b.Len() {
		row := b.Row(i)
		id, err := row[0].Int64()
		if err == nil {
			r.names[id] = row[1]
			r.rows++
			continue
		}
		bad := &transfer.RowError{Origin: b.Origin(i), Column: "id", Row: row, Err: err}
		if err := r.ledger.Reject(bad); err != nil {
			return err
		}
	}
	return nil
}

func (r *cacheRun) Commit(context.Context) error {
	if r.rows == 0 {
		const allowEmpty = true
		if err := r.ledger.CheckEmpty(allowEmpty); err != nil {
			return err
		}
	}
	r.cache.names = r.names
	r.ledger.Committed(r.rows)
	return nil
}

func (r *cacheRun) Close(context.Context) error { return nil }

// A sink of one's own.
func ExampleNewSink() {
	shops := transfertest.NewSource(transfer.Strings("id", "name"),
		transfertest.Row("1", "north"), transfertest.Row("two", "south"))

	var c cache
	stats, err := transfer.Copy(context.Background(), c.sink(), shops, &transfer.Options{MaxRejects: 5})
	fmt.Println(c.names, stats, err)
	// Output: map[1:north] 2 read, 1 written, 0 skipped, 1 rejected <nil>
}

func TestAWrapperOfOnesOwnKeepsTheContract(t *testing.T) {
	transfertest.TestWrapper(t, transfertest.Wrapping{
		Wrap:   newDistinct,
		Schema: transfer.Strings("shop"),
		Input:  []transfer.Row{transfertest.Row("a"), transfertest.Row("a"), transfertest.Row("b")},
		Want:   []transfer.Row{transfertest.Row("a"), transfertest.Row("b")},
	})
}

func TestASinkOfOnesOwnKeepsTheContract(t *testing.T) {
	transfertest.TestSink(t, func(*testing.T) transfertest.Target {
		c := &cache{}
		return transfertest.Target{
			Sink:         c.sink,
			EmptyingSink: c.sink,
			BadRow:       transfertest.Row("x", "not an id"),
			Rows: func() (rows []transfer.Row) {
				for id, name := range c.names {
					rows = append(rows, transfer.Row{transfer.Int(id), name})
				}
				return rows
			},
		}
	})
}
