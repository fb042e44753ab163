//go:build integration

package mysqlsink_test

import (
	"context"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink"
)

// lookUpKeys returns a source of the ids of some keys. One key comes twice, and one is too long.
func lookUpKeys(dimension *mysqlsink.Dimension) transfer.Source {
	keys := source("id", "k0;k1;k2;k3;k4;k5;k6;k7;k1;too long")
	return transfer.Map(keys, nil, func(ctx context.Context, dst, src *transfer.Record) error {
		id, err := dimension.ID(ctx, src.Get("id"), transfer.String("20141211"), transfer.String("new"))
		dst.Set("id", transfer.Int(id))
		return err
	})
}

func TestDimensionsGiveOneIdToEachKey(t *testing.T) {
	for _, autoIncrement := range []string{"AUTO_INCREMENT", ""} {
		db := live.NewMySQL(t,
			"CREATE TABLE d (id int PRIMARY KEY "+autoIncrement+
				", a varchar(5), b date, note text NOT NULL, UNIQUE (b, a))",
			"INSERT INTO d VALUES (40, 'k0', '2014-12-11', 'old')",
			"CREATE TABLE facts (id int)")
		table := mysqlsink.DimensionTable{Table: "d", ID: "id", Key: []string{"a", "b"}, Extra: []string{"note"}}

		// Six jobs race to add the same keys, each on a pool of one connection.
		var jobs errgroup.Group
		for range 6 {
			pool := db.With(nil)
			pool.SetMaxOpenConns(1)
			dimension, err := mysqlsink.OpenDimension(t.Context(), pool.DB, table)
			live.Must(t, err)

			sink := mysqlsink.Append(pool.DB, "facts", nil)
			opts := &transfer.Options{MaxRejects: 1, BatchRows: 2}
			jobs.Go(func() error {
				_, err := transfer.Copy(t.Context(), sink, lookUpKeys(dimension), opts)
				return err
			})
		}
		live.Must(t, jobs.Wait())

		factsByKey := db.Rows("SELECT a, COUNT(*) FROM facts LEFT JOIN d USING (id) GROUP BY a ORDER BY a")
		live.Want(t, factsByKey, "k0,6;k1,12;k2,6;k3,6;k4,6;k5,6;k6,6;k7,6")
		live.Want(t, db.Rows("SELECT id, note FROM d WHERE a = 'k0'"), "40,old")

		table.Key = table.Key[:1]
		_, err := mysqlsink.OpenDimension(t.Context(), db.DB, table)
		live.WantError(t, err, "not a unique index")
	}
}

func TestANullIDIsNotTakenForZero(t *testing.T) {
	db := live.NewMySQL(t, "CREATE TABLE d (id int UNIQUE, k int UNIQUE)", "INSERT INTO d VALUES (NULL, 1)")
	table := mysqlsink.DimensionTable{Table: "d", ID: "id", Key: []string{"k"}}
	dimension, err := mysqlsink.OpenDimension(t.Context(), db.DB, table)
	live.Must(t, err)

	_, err = dimension.ID(t.Context(), transfer.Int(1))
	live.WantError(t, err, "NULL in column id")
}
