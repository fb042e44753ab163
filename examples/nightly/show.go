package main

import (
	"context"
	"fmt"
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
	query = strings.ReplaceAll(query, "@", n.name)
	rows, err := n.db.QueryContext(ctx, query) //nolint:rowserrcheck // the source does
	if err != nil {
		return nil, err
	}
	src, err := transfer.FromRows(rows)
	if err != nil {
		return nil, err
	}
	return transfertest.Collect(ctx, src)
}

func (n *night) showHive(ctx context.Context, heading, query string) error {
	rows, err := n.hive.QueryAll(ctx, query)
	n.show(heading, rows)
	return err
}

func (n *night) show(heading string, rows []transfer.Row) {
	n.Printf("   %s\n", heading)
	out := tabwriter.NewWriter(n.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, v := range row {
			cells[i] = v.String()
		}
		fmt.Fprintln(out, "     "+strings.TrimSpace(strings.Join(cells, "\t")))
	}
	_ = out.Flush() // the next Printf fails too
}

// chart draws a bar for each value of a row.
func (n *night) chart(labels []string, row transfer.Row) {
	const longestBar = 40
	counts := make([]int64, len(row))
	most := int64(1)
	for i, v := range row {
		counts[i], _ = v.Int64()
		most = max(most, counts[i])
	}

	for i, count := range counts {
		length := (longestBar*count + most - 1) / most // rounded up, so that a small count shows
		n.Printf("     %-9s %s %d\n", labels[i], strings.Repeat("█", int(length)), count)
	}
}
