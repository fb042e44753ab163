package hiveload

import (
	"context"
	"crypto/rand"
	"log/slog"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
)

// temporaryName returns a new name for a temporary table.
func temporaryName(purpose string) string {
	return "hivebridge_" + purpose + "_" + strings.ToLower(rand.Text())
}

// dropTemporary only logs a failure, since the table goes when the session ends.
func dropTemporary(ctx context.Context, hive ddlgen.Hive, table string, logger *slog.Logger) {
	if _, err := hive.QueryAll(ctx, "DROP TABLE IF EXISTS "+table); err != nil {
		logger.WarnContext(ctx, "a temporary table stays until the session ends", "table", table, "cause", err)
	}
}
