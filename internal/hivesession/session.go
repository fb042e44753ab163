// Package hivesession runs the statements of a load on the caller's session.
// It puts back the settings that it changes.
package hivesession

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/internal/grace"
)

// A Session is the caller's session, as one load uses it.
type Session struct {
	ddlgen.Hive
	Logger *slog.Logger

	undo []string // SET statements
}

// New returns a session that has changed nothing yet.
func New(hive ddlgen.Hive, logger *slog.Logger) *Session {
	return &Session{Hive: hive, Logger: logger}
}

// Exec runs a statement.
func (s *Session) Exec(ctx context.Context, sql string) error {
	_, err := s.QueryAll(ctx, sql)
	return err
}

// Count takes what follows FROM.
func (s *Session) Count(ctx context.Context, from string) (int64, error) {
	result, err := s.QueryAll(ctx, "SELECT count(*) FROM "+from)
	if err != nil {
		return 0, err
	}
	if len(result) != 1 {
		return 0, fmt.Errorf("a count came as %d rows", len(result))
	}
	return result[0][0].Int64()
}

// Answers tells a statement that has failed from one that we have lost sight of.
func (s *Session) Answers(ctx context.Context) bool {
	ctx, cancel := grace.Detach(ctx)
	defer cancel()
	return s.Exec(ctx, "SET "+closeOnDisconnect) == nil
}

// TemporaryName returns a new name for a temporary table.
func TemporaryName(purpose string) string {
	return "hivebridge_" + purpose + "_" + strings.ToLower(rand.Text())
}

// DropTemporary only logs a failure, since the table goes when the session ends.
func (s *Session) DropTemporary(ctx context.Context, table string) {
	if err := s.Exec(ctx, "DROP TABLE IF EXISTS "+table); err != nil {
		s.Logger.WarnContext(ctx, "a temporary table stays until the session ends", "table", table, "cause", err)
	}
}
