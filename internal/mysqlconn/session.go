// Package mysqlconn borrows a connection from a caller's pool, and makes it behave the same on any DSN and
// after any earlier use. The connection goes back as it came, or is closed.
package mysqlconn

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"strings"

	"github.com/hivebridge/hivebridge/internal/grace"
)

// Session is a borrowed connection.
type Session struct {
	// Driver holds those options of the DSN that no statement can change.
	Driver DriverOptions

	conn      *sql.Conn
	inherited map[string]string // the session's variables as they came
	changed   map[string]string // those that we have set, with their values now
	prepared  map[string]*sql.Stmt
	userVars  map[string]bool // the user variables that we have filled
}

// Open borrows a connection. If the pool is full, it waits as long as wait allows.
func Open(ctx context.Context, db *sql.DB, wait PoolWait) (*Session, error) {
	conn, err := connect(ctx, db, wait)
	if err != nil {
		return nil, err
	}
	s := &Session{
		Driver:    driverOptions(conn),
		conn:      conn,
		inherited: map[string]string{},
		changed:   map[string]string{},
		prepared:  map[string]*sql.Stmt{},
		userVars:  map[string]bool{},
	}
	if err := s.pinVariables(ctx); err != nil {
		s.Discard()
		return nil, fmt.Errorf("setting up the MySQL session: %w", err)
	}
	return s, nil
}

// Use runs fn in a session.
func Use(ctx context.Context, db *sql.DB, wait PoolWait, fn func(*Session) error) error {
	s, err := Open(ctx, db, wait)
	if err != nil {
		return err
	}
	defer s.Close(ctx)
	return fn(s)
}

// Close rolls back, and returns the connection as it came. If it cannot, or ctx has ended, it closes it.
func (s *Session) Close(ctx context.Context) {
	if ctx.Err() != nil {
		s.Discard()
		return
	}
	ctx, cancel := grace.Cleanup(ctx)
	defer cancel()

	s.closeStatements()
	if err := s.Do(ctx, "ROLLBACK", s.restoreSQL()); err != nil {
		s.Discard()
		return
	}
	_ = s.conn.Close() // it fails only if it is closed
}

// Discard closes the connection, which makes the server roll back. Another goroutine may call it while the
// session is idle. Every later statement fails with sql.ErrConnDone.
func (s *Session) Discard() {
	_ = s.conn.Raw(func(any) error { return driver.ErrBadConn }) // database/sql has no other way to ask for that
}

// Do runs statements that have no arguments.
func (s *Session) Do(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := s.ExecOnce(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// ExecOnce runs a statement that is not worth preparing, or cannot be prepared. It returns the rows affected.
func (s *Session) ExecOnce(ctx context.Context, statement string) (int64, error) {
	return rowsAffected(s.conn.ExecContext(ctx, statement))
}

// Exec runs a prepared statement, so that the DSN's interpolateParams has no say. It returns the rows affected.
func (s *Session) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	statement, err := s.Prepare(ctx, query)
	if err != nil {
		return 0, err
	}
	return rowsAffected(statement.ExecContext(ctx, args...))
}

func rowsAffected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// maxPrepared keeps us well below the server's limit, which all sessions share.
const maxPrepared = 32

// Prepare returns a statement that the session owns. It is valid until the next call.
func (s *Session) Prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := s.prepared[query]; ok {
		return statement, nil
	}
	if len(s.prepared) == maxPrepared {
		s.closeStatements()
	}
	statement, err := s.conn.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	s.prepared[query] = statement
	return statement, nil
}

func (s *Session) closeStatements() {
	for _, statement := range s.prepared {
		_ = statement.Close() // it fails only with the connection
	}
	clear(s.prepared)
}

// ClearOnClose notes a user variable such as "@n" that a statement fills, so that nothing lingers in it.
func (s *Session) ClearOnClose(variable string) { s.userVars[variable] = true }

// CheckNotShadowed refuses a table that an earlier user of the connection has hidden behind a temporary one.
func (s *Session) CheckNotShadowed(ctx context.Context, quotedTable string) error {
	rows, err := s.Query(ctx, "SHOW CREATE TABLE "+quotedTable)
	if err != nil {
		// This takes a privilege that the job may lack. Any other trouble shows in the next statement.
		return ctx.Err()
	}
	if len(rows) > 0 && strings.HasPrefix(rows[0].Text("Create Table"), "CREATE TEMPORARY") {
		return fmt.Errorf("a connection of the pool has a TEMPORARY table %s, which hides the real one", quotedTable)
	}
	return nil
}
