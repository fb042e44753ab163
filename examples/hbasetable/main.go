// Hbasetable shows Hive tables over HBase tables, written and read from both sides.
package main

import (
	"context"
	"crypto/rand"
	"os"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

const usage = `Usage: hbasetable [options]

Makes a managed and an external Hive table over HBase. Into each it writes one row through HBase and one through
Hive, and reads both from both sides. All names end in a random word, and all tables are dropped at the end.

Example:
  localstack up hive hbase && eval "$(localstack env)" && hbasetable`

var demos = []demo{
	{
		hiveTable:  "hbasetbl",
		hbaseTable: "xyz",
		kind:       ddlgen.Managed,
		mapping: hbasemap.Mapping{
			Key:   hbasemap.Key{Columns: []string{"key"}, Type: "int"},
			Cells: []hbasemap.Cell{{Column: "value", Family: "cf1", Qualifier: "val"}},
		},
		viaHBase: transfertest.Row("1", "from HBase"),
		viaHive:  "(2, 'from Hive')",
	},
	{
		hiveTable:  "tmp_order",
		hbaseTable: "t_order",
		kind:       ddlgen.External,
		mapping: hbasemap.Mapping{
			Key: hbasemap.Key{Columns: []string{"key"}},
			Cells: []hbasemap.Cell{
				{Column: "id", Family: "order", Qualifier: "order_id"},
				{Column: "user_id", Family: "order"},
			},
		},
		viaHBase: transfertest.Row("o1", "1001", "from HBase"),
		viaHive:  "('o2', '1002', 'from Hive')",
	},
}

func main() {
	c := cli.NewJob("hbasetable", usage)
	c.UseHive()
	c.UseHBase()
	c.ParseArgs(os.Args[1:], "", "")

	c.Run(func(ctx context.Context) error {
		suffix := "_" + strings.ToLower(rand.Text()[:8])
		for _, d := range demos {
			d.hiveTable += suffix
			d.hbaseTable += suffix
			if err := d.run(ctx, c); err != nil {
				return err
			}
		}
		c.Summary = "both tables shown"
		return nil
	})
}
