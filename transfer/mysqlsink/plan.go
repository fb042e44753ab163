package mysqlsink

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hivebridge/hivebridge/transfer"
)

// The sizes of statements and blocks. A server takes 65,535 placeholders at most.
const (
	statementRows   = 1000
	statementValues = 60000
	statementBytes  = 1 << 20
	blockValues     = 50000 // under one savepoint, which costs a round trip
	bulkValues      = 200000
	bulkBytes       = 4 << 20
	valueOverhead   = 16 // bytes for its length, type and placeholder
)

// A plan is how the rows of one schema go into one table.
type plan struct {
	*table
	columns       []*column // by position in the source
	key           []*column
	fitters       []fitter
	mayBeNull     []bool
	remove, count string // the SQL of the slice

	packet            int // the most bytes in one row
	maxRows, maxBytes int // of one block, which has one savepoint
	statementRows     int

	bulk  bool
	inHex []bool // the columns that a bulk load sends as hexadecimal digits
}

func (s *Sink) makePlan(ctx context.Context, schema transfer.Schema) (*plan, error) {
	names := s.opts.Columns
	if names == nil {
		names = schema.Names()
	}
	if len(names) != len(schema) || len(names) == 0 {
		return nil, fmt.Errorf("table %s: the source has %d columns, but %d are named", s.table, len(schema), len(names))
	}
	p := &plan{}
	err := borrow(ctx, s.db, func(conn session) (err error) {
		if p.table, err = conn.describe(ctx, s.table); err != nil {
			return err
		}
		if err := s.planColumns(p, names); err != nil {
			return err
		}
		if err := s.checkEngine(p.table); err != nil {
			return err
		}
		if err := s.planSlice(ctx, conn, p); err != nil {
			return err
		}
		return s.planSizes(ctx, conn, p)
	})
	if err != nil {
		return nil, fmt.Errorf("table %s: %w", s.table, err)
	}
	return p, nil
}

func (s *Sink) checkEngine(t *table) error {
	if t.transactional || s.opts.AllowNonTransactional {
		return nil
	}
	return fmt.Errorf("%s is %s, so a failed run might not be undone: the AllowNonTransactional option (--allow-non-transactional) accepts that", t.name, t.engine)
}

func (s *Sink) planColumns(p *plan, names []string) (err error) {
	if p.columns, err = p.pick(names); err != nil {
		return err
	}
	if p.key, err = p.pick(s.key); err != nil {
		return err
	}
	if s.mode == upserting || s.mode == updating {
		if err := p.checkKey(s.mode, s.opts.AllowUnsafeKey); err != nil {
			return err
		}
	}
	p.planValues(s.opts.Round, s.opts.AllowUnsafeKey)
	if s.mode == updating {
		return nil
	}
	return p.checkFilled(p.columns)
}

func (p *plan) planValues(round, nullKeys bool) {
	for _, c := range p.columns {
		p.fitters = append(p.fitters, newFitter(c, round))
		p.mayBeNull = append(p.mayBeNull, (c.nullable || c.autoIncrement) && (nullKeys || !slices.Contains(p.key, c)))
	}
}

func (s *Sink) planSlice(ctx context.Context, conn session, p *plan) (err error) {
	if s.mode != replacing {
		return nil
	}
	if p.remove, p.count, err = s.slice.sql(p.quoted); err != nil {
		return err
	}
	statement, err := conn.PrepareContext(ctx, p.remove) // which checks it without running it
	if err != nil {
		return fmt.Errorf("%.200s: %w", p.remove, err)
	}
	m := plainDeletion.FindStringSubmatch(p.remove)
	if err := statement.Close(); err != nil || m == nil || s.slice.statement == "" {
		return err
	}
	from, err := conn.describe(ctx, m[1])
	if err != nil {
		return err
	}
	if from.database != p.database || from.name != p.name {
		s.opts.Logger.WarnContext(ctx, "the DELETE is on another table, so a rerun will add the rows again", "table", from.name)
	} else if m[2] != "" && !limited.MatchString(m[2]) {
		p.count = "SELECT COUNT(*) FROM " + p.quoted + " " + m[2]
	}
	return s.checkEngine(from)
}

func (s *Sink) planSizes(ctx context.Context, conn session, p *plan) error {
	var localInfile bool
	if err := conn.QueryRowContext(ctx, "SELECT @@max_allowed_packet, @@local_infile").Scan(&p.packet, &localInfile); err != nil {
		return err
	}
	p.statementRows, p.maxBytes = min(statementRows, statementValues/len(p.columns)), min(statementBytes, p.packet/2)
	if p.maxRows = p.statementRows; p.transactional {
		p.maxRows *= max(1, blockValues/len(p.columns)/p.statementRows)
	}
	switch {
	case !s.opts.Bulk:
		return nil
	case s.mode == upserting || s.mode == updating:
		return fmt.Errorf("%w: LOAD DATA cannot update rows", ErrNoBulk)
	case !localInfile:
		return fmt.Errorf("%w: local_infile is off on the server", ErrNoBulk)
	case !p.transactional:
		return fmt.Errorf("%w: what LOAD DATA spoils in %s cannot be undone", ErrNoBulk, p.engine)
	}
	p.bulk, p.maxRows, p.maxBytes = true, bulkValues/len(p.columns), bulkBytes
	p.statementRows = p.maxRows
	for _, c := range p.columns {
		p.inHex = append(p.inHex, c.IsBinary())
	}
	return nil
}

var (
	errNull    = errors.New("NULL does not fit a column that is NOT NULL")
	errNullKey = errors.New("NULL in a key matches no row, so a rerun would add the row again")
)

// fit fills dst with the values of src as the server will store them, and counts those that it rounded.
func (p *plan) fit(dst, src transfer.Row) (rounded int64, bad *transfer.RowError) {
	for i, v := range src {
		var changed bool
		var err error
		switch {
		case !v.IsNull():
			v, changed, err = p.fitters[i](v)
		case p.mayBeNull[i]:
		case slices.Contains(p.key, p.columns[i]):
			err = errNullKey
		default:
			err = errNull
		}
		if err != nil {
			if !src[i].IsNull() {
				err = fmt.Errorf("%.60q does not fit %.60s: %w", src[i].Text(), p.columns[i].declared, err)
			}
			return 0, &transfer.RowError{Column: p.columns[i].name, Err: err}
		}
		if dst[i] = v; changed {
			rounded++
		}
	}
	if size := rowBytes(dst); size > p.packet {
		return 0, &transfer.RowError{Err: fmt.Errorf("its %d bytes pass the server's max_allowed_packet of %d", size, p.packet)}
	}
	return rounded, nil
}

func rowBytes(row transfer.Row) int {
	size := valueOverhead * (1 + len(row))
	for _, v := range row {
		if v.Kind() == transfer.KindString {
			size += len(v.Text())
		}
	}
	return size
}
