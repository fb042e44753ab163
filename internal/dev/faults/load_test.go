//go:build integration && unix

package faults

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
)

// loadScenarios break a load into the Hive table t.
func loadScenarios(t *testing.T, hive *live.Hive) []scenario {
	spoolDir := t.TempDir()
	toHive := &Network{}
	hiveURL := proxy(t, toHive, hive.URL)

	load := &job{
		run: func(ctx context.Context, version int) error {
			rows, err := hive.Query(context.WithoutCancel(ctx), exportQuery(version))
			live.Must(t, err)
			defer rows.Close()

			session, err := hs2.Open(ctx, hiveURL, nil)
			if err != nil {
				return err
			}
			defer session.Close()

			sink := hiveload.NewSink(session, "t", &hiveload.Options{SpoolDir: spoolDir})
			_, err = transfer.Copy(ctx, sink, uncancellableSource{Source: rows}, nil)
			return err
		},
		targetVersion: func() int {
			time.Sleep(time.Second) // for a statement that Hive has yet to stop
			return versionOf(hive.Rows(summaryQuery))
		},
		leftovers: func() []string {
			files := strayFiles(t, spoolDir)
			tables := strings.Split(live.Text(hive.Rows("SHOW TABLES")), ";")
			return append(files, tables[1:]...) // one table is the target
		},
		networks:    []*Network{toHive},
		mayWriteAll: true,
	}
	load.measure(t)

	return []scenario{
		{name: "load cut", job: load, run: atRandomByte(toHive, Cut)},
		{name: "load cancelled", job: load, run: cancelled},
	}
}

// uncancellableSource keeps a cancellation from closing the Hive session that the checks need.
type uncancellableSource struct{ transfer.Source }

func (s uncancellableSource) Read(ctx context.Context, b *transfer.Batch) error {
	return s.Source.Read(context.WithoutCancel(ctx), b)
}
