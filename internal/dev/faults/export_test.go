//go:build integration && unix

package faults

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

const exportRows = 20000

func exportQuery(version int) string {
	return fmt.Sprintf("SELECT n, %d AS version FROM (SELECT posexplode(split(repeat('x,', %d), ',')) AS (n, x)) t", version, exportRows-1)
}

const stateQuery = "SELECT min(version), max(version), count(*), sum(n) FROM t"

func versionOf(rows []transfer.Row) int {
	version, _ := rows[0][0].Int64()
	if live.Text(rows) != fmt.Sprintf("%d,%[1]d,%d,%d", version, exportRows, exportRows*(exportRows-1)/2) {
		return -1
	}
	return int(version)
}

// An export is Hive to MySQL, with both behind proxies.
type export struct {
	job
	db              *live.MySQL
	toHive, toMySQL Network
}

func newExport(t *testing.T, hive *live.Hive, bulk bool, newSink func(*sql.DB, *mysqlsink.Options) *mysqlsink.Sink) *export {
	e := &export{db: live.NewMySQL(t, "CREATE TABLE t (n int PRIMARY KEY, version int)", "CREATE TABLE ballast (n int)")}
	spool := t.TempDir()
	url := proxy(t, &e.toHive, hive.URL)
	config, err := mysql.ParseDSN(proxy(t, &e.toMySQL, e.db.DSN))
	live.Must(t, err)
	config.Logger, config.ReadTimeout, config.WriteTimeout = &mysql.NopLogger{}, patience, patience
	connector, err := mysql.NewConnector(config)
	live.Must(t, err)
	e.job = job{
		networks:  []*Network{&e.toHive, &e.toMySQL},
		state:     func() int { return versionOf(e.db.Rows(stateQuery + " LOCK IN SHARE MODE")) }, // which waits for a COMMIT under way
		leftovers: func() []string { return names(t, spool) },
		run: func(ctx context.Context, version int) error {
			db := sql.OpenDB(connector)
			defer db.Close()
			session, err := hs2.Open(ctx, url, &hs2.Options{ConnectTimeout: 3 * patience, ReplyTimeout: 3 * patience}) // Hive pauses for seconds to collect garbage
			if err != nil {
				return err
			}
			defer session.Close()
			rows, err := session.Query(ctx, exportQuery(version))
			if err == nil {
				_, err = transfer.Copy(ctx, newSink(db, &mysqlsink.Options{SpoolDir: spool, Bulk: bulk}), rows, nil)
			}
			return err
		},
		program: func(t *testing.T, version int) *live.Program {
			file := live.File(t, "job", fmt.Sprintf("hive_sql=%s\nmysql_table=t\nmysql_delete=truncate t\nbulk=%t", exportQuery(version), bulk))
			return live.Example(t, "hive2mysql", file, "--spool-dir", spool).With("HIVE_URL="+hive.URL, "MYSQL_DSN="+e.db.DSN)
		},
	}
	e.measure(t)
	return e
}

func (e *export) duringCommit(t *trial) error {
	return t.under(&e.toMySQL, Fault{Kind: []Kind{Cut, Reset, Stall}[t.random.IntN(3)], Text: "\x03COMMIT", Delivered: t.random.IntN(2) == 0})
}

// meanwhile runs the job, and rival until the job ends.
func meanwhile(t *trial, rival func(ctx context.Context) (struck bool)) error {
	ctx, cancel := context.WithCancel(t.ctx)
	var running sync.WaitGroup
	running.Go(func() { t.missed = !rival(ctx) })
	err := t.run(t.ctx, t.version)
	cancel()
	running.Wait()
	return err
}

func (e *export) sessionKilled(t *trial) error {
	delay := t.moment()
	return meanwhile(t, func(ctx context.Context) bool {
		for time.Sleep(delay); ctx.Err() == nil; time.Sleep(time.Millisecond) {
			var id int64
			if e.db.QueryRowContext(t.ctx, "SELECT ID FROM information_schema.PROCESSLIST WHERE DB = DATABASE() AND ID <> CONNECTION_ID() AND INFO IS NOT NULL").Scan(&id) == nil {
				_, err := e.db.ExecContext(t.ctx, fmt.Sprint("KILL ", id))
				return err == nil
			}
		}
		return false
	})
}

// deadlocked holds the last row, and asks for the first once the job has it. The server undoes the lighter of the two.
func (e *export) deadlocked(t *trial) error {
	pool := e.db.With(func(*mysql.Config) {})
	defer pool.Close()
	rival, err := pool.BeginTx(t.ctx, nil)
	live.Must(t.T, err)
	for _, s := range []string{"INSERT INTO ballast VALUES (0)" + strings.Repeat(",(0)", 3*exportRows), fmt.Sprintf("DELETE FROM t WHERE n = %d", exportRows-1)} {
		_, err := rival.ExecContext(t.ctx, s)
		live.Must(t.T, err)
	}
	return meanwhile(t, func(ctx context.Context) bool {
		defer func() { _ = rival.Rollback() }()
		for ctx.Err() == nil {
			if _, err := e.db.ExecContext(t.ctx, "DO (SELECT n FROM t WHERE n = 0 FOR UPDATE NOWAIT)"); err != nil {
				_, err := rival.ExecContext(t.ctx, "DELETE FROM t WHERE n = 0")
				return err == nil
			}
			time.Sleep(5 * time.Millisecond)
		}
		return false
	})
}

func exportScenarios(t *testing.T) (all []scenario) {
	hive := live.NewHive(t, "CREATE TABLE t (n int, version int) STORED AS ORC", "SET hive.compute.query.using.stats=false")
	replace := func(db *sql.DB, o *mysqlsink.Options) *mysqlsink.Sink {
		return mysqlsink.Replace(db, "t", mysqlsink.Where("n >= 0"), o)
	}
	upsert := func(db *sql.DB, o *mysqlsink.Options) *mysqlsink.Sink {
		return mysqlsink.Upsert(db, "t", []string{"n"}, o)
	}
	prepared, bulk, keyed := newExport(t, hive, false, replace), newExport(t, hive, true, replace), newExport(t, hive, false, upsert)
	add := func(name string, e *export, run func(*trial) error) { all = append(all, scenario{name, &e.job, run}) }
	for i, kind := range []Kind{Cut, Reset, Stall} {
		e := []*export{prepared, bulk, keyed}[i]
		add("Hive "+string(kind), e, atRandomByte(&e.toHive, kind))
		add("MySQL "+string(kind), prepared, atRandomByte(&prepared.toMySQL, kind))
		add("MySQL "+string(kind)+", bulk", bulk, atRandomByte(&bulk.toMySQL, kind))
		add("COMMIT broken", e, e.duringCommit)
	}
	add("session killed", bulk, bulk.sessionKilled)
	add("session killed, upsert", keyed, keyed.sessionKilled)
	add("deadlock", prepared, prepared.deadlocked)
	add("export cancelled", prepared, cancelled)
	add("export cancelled, bulk", bulk, cancelled)
	add("export killed", prepared, killed)
	add("spool full", prepared, diskFull)
	add("two exports", prepared, twoCopies)
	return append(all, loadScenarios(t, hive)...)
}

func loadScenarios(t *testing.T, hive *live.Hive) []scenario {
	toHive, spool := &Network{}, t.TempDir()
	url := proxy(t, toHive, hive.URL)
	load := &job{
		networks: []*Network{toHive}, mayLand: true,
		state: func() int {
			time.Sleep(time.Second) // for a statement that Hive has yet to stop
			return versionOf(hive.Rows(stateQuery))
		},
		leftovers: func() []string {
			return append(names(t, spool), strings.Split(live.Text(hive.Rows("SHOW TABLES")), ";")[1:]...)
		},
		run: func(ctx context.Context, version int) error {
			rows, err := hive.Query(context.WithoutCancel(ctx), exportQuery(version))
			live.Must(t, err)
			defer rows.Close()
			session, err := hs2.Open(ctx, url, nil)
			if err != nil {
				return err
			}
			defer session.Close()
			_, err = transfer.Copy(ctx, hiveload.NewSink(session, "t", &hiveload.Options{SpoolDir: spool}), patient{rows}, nil)
			return err
		},
	}
	load.measure(t)
	return []scenario{{"load cut", load, atRandomByte(toHive, Cut)}, {"load cancelled", load, cancelled}}
}

// patient keeps a cancellation from closing the session that the checks need.
type patient struct{ transfer.Source }

func (p patient) Read(ctx context.Context, b *transfer.Batch) error {
	return p.Source.Read(context.WithoutCancel(ctx), b)
}
