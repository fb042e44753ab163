//go:build integration && compat

package hiveload_test

import (
	"bytes"
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hdfsdir"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
)

func asLimitedUser(t *testing.T, database string) *hs2.Session {
	url := strings.Replace(live.Address(t, stack.HiveACID), "/default", "/"+database, 1)
	session, err := hs2.Open(t.Context(), url, &hs2.Options{User: stack.LimitedUser})
	live.Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// throughHDFS returns options that stage files as an HDFS user, in a folder that anyone may write to.
func throughHDFS(t *testing.T, user string) *hiveload.Options {
	open := func(user string) *hdfsdir.Client {
		opts := &hdfsdir.Options{ConfDir: t.TempDir(), User: user}
		client, err := hdfsdir.Open(t.Context(), live.Address(t, stack.HDFS), opts)
		live.Must(t, err)
		t.Cleanup(func() { _ = client.Close() })
		return client
	}

	staging := "/" + live.Name()
	admin := open("")
	live.Must(t, admin.SetMode(t.Context(), staging, 0o777))
	t.Cleanup(func() { live.Must(t, admin.RemoveAll(context.Background(), staging)) })
	return &hiveload.Options{HDFS: open(user), StagingDir: staging}
}

func TestRightsOnOneTableAreEnough(t *testing.T) {
	hive := asLimitedUser(t, "default")
	opts := throughHDFS(t, stack.LimitedUser)
	opts.AllowEmpty = true

	for _, values := range [][]string{{"1"}, nil} {
		_, err := loadValues(t.Context(), hive, stack.LimitedTable, opts, values...)
		live.Must(t, err)
		rows, err := hive.QueryAll(t.Context(), "SELECT * FROM "+stack.LimitedTable)
		live.Must(t, err)
		live.Want(t, rows, strings.Join(values, ";"))
	}
}

func TestRightsThatAreMissingAreNamedInBegin(t *testing.T) {
	owner := live.NewHiveOn(t, stack.HiveACID,
		"CREATE TABLE secret (v int)",
		"CREATE TABLE readable (v int)",
		"GRANT SELECT ON TABLE readable TO USER "+stack.LimitedUser)
	hdfs := throughHDFS(t, stack.LimitedUser)

	for name, c := range map[string]struct {
		database, table string
		opts            *hiveload.Options
		want            []string
	}{
		"no SELECT":     {"default", owner.Database + ".secret", hdfs, []string{"[SELECT]", "secret"}},
		"no INSERT":     {"default", owner.Database + ".readable", hdfs, []string{"[INSERT, DELETE]", "readable"}},
		"no database":   {owner.Database, stack.LimitedTable, hdfs, []string{"OWNERSHIP", "database.table"}},
		"local files":   {"default", stack.LimitedTable, nil, []string{"LOCAL_URI", "the HDFS option"}},
		"another owner": {"default", stack.LimitedTable, throughHDFS(t, "other"), []string{"the same user"}},
	} {
		t.Run(name, func(t *testing.T) {
			sink := hiveload.NewSink(asLimitedUser(t, c.database), c.table, c.opts)
			err := sink.Begin(t.Context(), transfer.Strings("v"), transfer.NewLedger(nil))
			live.WantError(t, err, c.want...)
		})
	}
}

func TestRightsThatForbidASafeguardDrawAWarning(t *testing.T) {
	hive := live.NewHiveOn(t, stack.HiveACID, "CREATE EXTERNAL TABLE plain (v int)", "CREATE TABLE guarded (v int)")

	for table, warns := range map[string]bool{"plain": true, "guarded": false} {
		var log bytes.Buffer
		opts := &hiveload.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}
		_, err := loadValues(t.Context(), hive, table, opts, "1")
		live.Must(t, err)
		if strings.Contains(log.String(), "hive.server2.close.session.on.disconnect") != warns {
			t.Errorf("for %s it logged %q", table, &log)
		}
	}
}
