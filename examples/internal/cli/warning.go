package cli

import (
	"context"
	"log/slog"
)

// warningHandler prints a logger's messages as the program's own warnings. It is for those that are whole sentences.
type warningHandler struct{ c *Command }

func (warningHandler) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn
}

func (h warningHandler) Handle(_ context.Context, record slog.Record) error {
	h.c.Note("warning: %s", record.Message)
	return nil
}

func (h warningHandler) WithAttrs([]slog.Attr) slog.Handler { return h }

func (h warningHandler) WithGroup(string) slog.Handler { return h }
