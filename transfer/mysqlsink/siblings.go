package mysqlsink

import (
	"context"

	"github.com/hivebridge/hivebridge/internal/mysqlconn"
	"github.com/hivebridge/hivebridge/transfer"
)

// siblings are all the transactions of one CopyAll. They are staged and committed one after another,
// so one that waited for what another holds would wait for ever.
type siblings struct {
	transactions []*transaction
}

// newTransaction returns a transaction for a run, and makes it known to the others of its CopyAll.
func newTransaction(r *run) *transaction {
	all := transfer.Shared(r.ledger, struct{}{}, func() *siblings { return &siblings{} })
	t := &transaction{db: r.db, logger: r.logger, siblings: all}
	all.transactions = append(all.transactions, t)
	return t
}

// freeConnection rolls back a staged sibling if the pool is full. That one writes its rows again in its commit.
func (t *transaction) freeConnection(ctx context.Context) {
	for _, sibling := range t.siblings.transactions {
		if sibling.db == t.db && mysqlconn.IsFull(t.db.Stats()) {
			sibling.release(ctx)
		}
	}
}
