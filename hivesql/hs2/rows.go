package hs2

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/beltran/gohive/hiveserver"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer"
)

// Fetches start small, and then aim at fetchBytes, so wide rows cost no more memory than narrow ones.
const (
	firstFetchRows = 50
	maxFetchRows   = 10000
	fetchBytes     = 2 << 20
)

// Rows is the result of a statement, and a transfer.Source.
//
// Integers are KindInt, FLOAT and DOUBLE KindFloat. CHAR loses its padding. Arrays, maps, structs and
// intervals are the text that Hive makes of them.
type Rows struct {
	op      *operation
	columns []hivesql.Column
	schema  transfer.Schema

	fetched     []vector
	next, count int // in fetched
	ask         int
	total       int64
	err         error
}

func newRows(ctx context.Context, op *operation) (*Rows, error) {
	r := &Rows{op: op, ask: firstFetchRows}
	if op.handle.HasResultSet {
		err := op.call(ctx, func(ctx context.Context, hive *hiveserver.TCLIServiceClient) error {
			reply, err := checked(hive.GetResultSetMetadata(ctx, &hiveserver.TGetResultSetMetadataReq{OperationHandle: op.handle}))
			if err == nil {
				r.columns, r.schema, err = describe(reply.Schema)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(r.columns) == 0 {
		r.err = io.EOF
	}
	return r, nil
}

// Schema returns the columns. Hive's "table." before a name is left out, unless that would make two names alike.
func (r *Rows) Schema() transfer.Schema { return r.schema }

// Columns returns the columns as the server names and types them. A complex type comes without its members.
func (r *Rows) Columns() []hivesql.Column { return slices.Clone(r.columns) }

// Read implements transfer.Source.
func (r *Rows) Read(ctx context.Context, b *transfer.Batch) error {
	if r.err == nil {
		r.err = ctx.Err()
	}
	for r.err == nil && r.next == r.count {
		if r.err = r.fetch(ctx); r.err != nil && r.err != io.EOF {
			r.err = fmt.Errorf("reading from Hive, after %d rows: %w", r.total, r.err)
		}
	}
	for ; r.err == nil && r.next < r.count && !b.Full(); r.next++ {
		r.total++
		row := b.Add(transfer.Origin{Line: r.total}, nil)
		for i := range row {
			if v := &r.fetched[i]; !v.isNull(r.next) {
				row[i] = v.value(r.next)
			}
		}
	}
	return r.err
}

func (r *Rows) fetch(ctx context.Context) error {
	r.fetched = nil
	reply, err := r.op.fetch(ctx, 0, min(r.ask, r.op.session.server.fetchRows))
	if err != nil {
		return err
	}
	set := reply.Results
	if len(set.Rows) > 0 || len(set.BinaryColumns) > 0 || len(set.Columns) != len(r.columns) && len(set.Columns) > 0 {
		return errors.New("the rows do not come as the columns that were declared")
	}
	r.next, r.count = 0, 0
	bytes := 1
	for i, column := range set.Columns {
		v, ok := newVector(column, r.columns[i].Type.Base())
		if !ok || i > 0 && v.length != r.count {
			return fmt.Errorf("column %s is missing, or not as long as the others", r.columns[i].Name)
		}
		r.fetched, r.count, bytes = append(r.fetched, v), v.length, bytes+v.bytes
	}
	// Servers say that there are no more rows while there are, so only an empty fetch ends the result.
	if r.count == 0 && !reply.GetHasMoreRows() {
		return io.EOF
	}
	r.ask = max(1, min(fetchBytes/(bytes/max(1, r.count)+1), 10*r.ask, maxFetchRows))
	return nil
}

// Close implements transfer.Source. Rows that were not read are given up.
func (r *Rows) Close() error {
	if r.err == nil {
		r.err = errors.New("hs2: the rows are closed")
	}
	r.fetched = nil
	r.op.close()
	return nil
}
