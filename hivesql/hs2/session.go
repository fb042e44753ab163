package hs2

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/beltran/gohive/hiveserver"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer"
)

const closeTimeout = 10 * time.Second

// Session is one Hive session, with its database, settings and temporary tables.
//
// It is safe for concurrent use, but its calls take turns, and a cancellation that the server does not
// confirm in time closes it. Give independent jobs a session each.
type Session struct {
	server *server
	link   link
	handle *hiveserver.TSessionHandle

	mu        sync.Mutex
	closed    bool
	cancelled []*operation // to be closed when there is time
}

// Exec runs one statement to its end.
func (s *Session) Exec(ctx context.Context, sql string) error {
	rows, err := s.Query(ctx, sql)
	if err != nil {
		return err
	}
	return rows.Close()
}

// Query runs one statement, and returns its result, which the caller must close or hand to transfer.Copy.
// The context limits only the running: each Read has its own. If it can never end, the client never stops the statement:
// after a failed exchange it drops the session, and leaves the statement to the server.
func (s *Session) Query(ctx context.Context, sql string) (*Rows, error) {
	statements, err := hivesql.Split(sql)
	if err != nil {
		return nil, err
	}
	if len(statements) != 1 {
		return nil, fmt.Errorf("expected one statement, and found %d: a script goes through Session.Run", len(statements))
	}
	return s.query(ctx, statements[0].SQL)
}

// QueryAll returns a whole result, which must fit in memory.
func (s *Session) QueryAll(ctx context.Context, sql string) ([]transfer.Row, error) {
	rows, err := s.Query(ctx, sql)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []transfer.Row
	for b := transfer.NewBatch(rows.Schema()); ; b.Reset() {
		if err := rows.Read(ctx, b); err == io.EOF {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		for i := range b.Len() {
			all = append(all, slices.Clone(b.Row(i)))
		}
	}
}

// Run runs a script's statements in order, and stops at the first failure, naming its line.
// If each is not nil, it gets every statement's result, which may have no columns. Run closes the result.
func (s *Session) Run(ctx context.Context, script []hivesql.Statement, each func(hivesql.Statement, *Rows) error) error {
	for _, statement := range script {
		rows, err := s.query(ctx, statement.SQL)
		if err == nil {
			if each != nil {
				err = each(statement, rows)
			}
			err = errors.Join(err, rows.Close())
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", statement.Line, err)
		}
	}
	return nil
}

func (s *Session) query(ctx context.Context, sql string) (*Rows, error) {
	s.closeCancelled(ctx)
	op := &operation{session: s}
	err := op.run(ctx, sql)
	if _, reported := errors.AsType[*Error](err); err != nil && !reported && s.server.http && ctx.Done() == nil {
		s.abandon()
	}
	var rows *Rows
	if err == nil {
		rows, err = newRows(ctx, op)
	}
	if err != nil {
		op.close()
	}
	return rows, err
}

func (s *Session) closeCancelled(ctx context.Context) {
	s.mu.Lock()
	cancelled := s.cancelled
	s.cancelled = nil
	s.mu.Unlock()
	for _, op := range cancelled {
		_, _ = api(s.link).CloseOperation(ctx, &hiveserver.TCloseOperationReq{OperationHandle: op.handle})
	}
}

// abandon closes the session without telling the server, which would stop a statement that may still be running.
// Over a socket, the failure itself has done that.
func (s *Session) abandon() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.link.close()
}

func (s *Session) isClosed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
}

// Close ends the session, and any statement that runs in it. It is safe to call twice.
func (s *Session) Close() error { return s.closeWithin(closeTimeout) }

func (s *Session) closeWithin(limit time.Duration) error {
	s.mu.Lock()
	already := s.closed
	s.closed = true
	s.mu.Unlock()
	if already {
		return nil
	}
	defer s.link.close() // a server also ends the session of a socket that closes
	ctx, cancel := withReplyTimeout(context.Background(), min(limit, s.server.ReplyTimeout))
	defer cancel()
	if _, err := checked(api(s.link).CloseSession(ctx, &hiveserver.TCloseSessionReq{SessionHandle: s.handle})); !errors.Is(err, ErrClosed) {
		return err
	}
	return nil
}
