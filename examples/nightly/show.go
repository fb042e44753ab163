package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

// mysql runs statements in which @ stands for our database.
func (n *night) mysql(ctx context.Context, statements ...string) error {
	for _, s := range statements {
		if _, err := n.db.ExecContext(ctx, strings.ReplaceAll(s, "@", n.name)); err != nil {
			return err
		}
	}
	return nil
}

func (n *night) queryMySQL(ctx context.Context, query string) ([]transfer.Row, error) {
	rows, err := n.db.QueryContext(ctx, strings.ReplaceAll(query, "@", n.name)) //nolint:rowserrcheck // the source does
	if err != nil {
		return nil, err
	}
	src, err := transfer.FromRows(rows)
	if err != nil {
		return nil, err
	}
	return transfertest.Collect(ctx, src)
}

func (n *night) showHive(ctx context.Context, did, query string) error {
	rows, err := n.hive.QueryAll(ctx, query)
	show(did, rows)
	return err
}

func show(did string, rows []transfer.Row) {
	fmt.Println("  ", did)
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, v := range row {
			cells[i] = v.String()
		}
		fmt.Fprintln(out, "     "+strings.TrimSpace(strings.Join(cells, "\t")))
	}
	_ = out.Flush() // as with Println, there is nobody to tell
}

func chart(labels []string, row transfer.Row) {
	counts, most := make([]int64, len(row)), int64(1)
	for i, v := range row {
		counts[i], _ = v.Int64()
		most = max(most, counts[i])
	}
	for i, count := range counts {
		fmt.Printf("     %-9s %s %d\n", labels[i], strings.Repeat("█", int((40*count+most-1)/most)), count)
	}
}
