// Package incluster has Hive's own engine write the result of a query to HBase, as a hbasemap.Mapping places it.
//
// No row passes through this process, so it suits tables that are too large for one, and clusters with Kerberos.
// It promises less than hbasesink. Hive turns a value that does not fit its cell's type into NULL, a salted key
// must be ASCII, no row can be rejected, and a failed run keeps some rows without counting them.
package incluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hbasesink/hbasemap"
	"github.com/hivebridge/hivebridge/internal/grace"
	"github.com/hivebridge/hivebridge/internal/hivesession"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
)

// Insert is one write of a query to an HBase table, which must exist.
type Insert struct {
	// Query is trusted SQL. Its result has the columns that Mapping names.
	Query      string
	HBaseTable string
	// Mapping cannot have a key made by a Func, nor a cell with a Null option.
	Mapping *hbasemap.Mapping

	// SkipIf, if set, is a condition on the query's columns, in trusted SQL. Rows for which it is true are skipped.
	SkipIf string
	// OrderBy says which of the rows with one key wins: the last in this order. Without it, any may.
	OrderBy []ddlgen.Order
	// Logger hears of a table that could not be dropped, and of settings that could not be put back.
	Logger *slog.Logger
}

// Statements returns what [Insert.Run] would run to write the rows: a CREATE, an INSERT and a DROP.
// To run them yourself, first set hive.vectorized.execution.enabled=false, as Run does.
func (in *Insert) Statements() ([]string, error) {
	p, err := in.plan()
	if err != nil {
		return nil, err
	}
	return []string{p.create, p.insert, p.drop}, nil
}

// Run counts the rows, and writes them through an external table that exists only for this.
// While it lasts, Hive's vectorised reader is off in the session, because that reader changes some values.
func (in *Insert) Run(ctx context.Context, hive ddlgen.Hive) (transfer.Stats, error) {
	p, err := in.plan()
	if err != nil {
		return transfer.Stats{}, err
	}

	session := hivesession.New(hive, cmp.Or(in.Logger, slog.New(slog.DiscardHandler)))
	hasTable := false
	defer func() {
		// Both steps share one time limit, so that a cancelled run still returns within a second.
		ctx, cancel := grace.Cleanup(ctx)
		defer cancel()
		if hasTable {
			dropTable(ctx, session, p)
		}
		session.Restore(ctx)
	}()

	if err := session.ReadExactly(ctx); err != nil {
		return transfer.Stats{}, err
	}
	stats, err := in.count(ctx, session)
	if err != nil {
		return transfer.Stats{}, err
	}

	hasTable = true // also after a CREATE whose answer was lost
	if err := session.Exec(ctx, p.create); err != nil {
		return transfer.Stats{}, fmt.Errorf("creating a Hive table over %s: %w", in.HBaseTable, err)
	}
	if err := session.Exec(ctx, p.insert); err != nil {
		return transfer.Stats{}, fmt.Errorf("%w (some rows may be written; in the cluster, "+
			"a salted key must be ASCII, with its separator only in its last part)", err)
	}
	return stats, nil
}

func (in *Insert) skipped() string { return "coalesce(" + cmp.Or(in.SkipIf, "false") + ", false)" }

func (in *Insert) count(ctx context.Context, hive ddlgen.Hive) (transfer.Stats, error) {
	query := fmt.Sprintf("SELECT count(if(%s, NULL, 1)), count(if(%[1]s, 1, NULL)) FROM (%s) source",
		in.skipped(), in.Query)
	counts, err := hive.QueryAll(ctx, query)
	if err != nil {
		return transfer.Stats{}, err
	}
	written, writtenErr := counts[0][0].Int64()
	skipped, skippedErr := counts[0][1].Int64()
	return transfer.Stats{Read: written + skipped, Written: written, Skipped: skipped}, cmp.Or(writtenErr, skippedErr)
}

// dropTable only logs a failure, since the table holds no rows of its own.
func dropTable(ctx context.Context, s *hivesession.Session, p *plan) {
	if err := s.Exec(ctx, p.drop); err != nil {
		s.Logger.WarnContext(ctx, "an external table may be left, and is safe to drop", "table", p.table, "cause", err)
	}
}

// A plan is the statements of an Insert.
type plan struct {
	table  string
	create string
	insert string
	drop   string
}

func (in *Insert) plan() (*plan, error) {
	if in.Mapping == nil || in.Query == "" || in.HBaseTable == "" {
		return nil, errors.New("incluster: an Insert needs a Query, an HBaseTable and a Mapping")
	}
	name := "hivebridge_" + strings.ToLower(rand.Text())
	table, err := ddlgen.FromHBase(name, in.HBaseTable, in.Mapping)
	if err != nil {
		return nil, err
	}
	create, err := table.SQL()
	if err != nil {
		return nil, err
	}

	terms, err := in.selectList()
	if err != nil {
		return nil, err
	}
	return &plan{
		table:  name,
		create: create,
		insert: "INSERT INTO TABLE " + name + " SELECT\n  " + strings.Join(terms, ",\n  ") + "\nFROM " + in.winners(),
		drop:   "DROP TABLE IF EXISTS " + name,
	}, nil
}

func (in *Insert) keyColumns() []string {
	var columns []string
	for _, name := range in.Mapping.Key.Columns {
		columns = append(columns, sqlscan.Backtick(name))
	}
	return columns
}

// selectList has a term for each column of the mapping's Hive table.
func (in *Insert) selectList() ([]string, error) {
	key, err := in.keySQL()
	if err != nil {
		return nil, err
	}
	terms := []string{key}
	for _, cell := range in.Mapping.Cells {
		if cell.Null != (hbasemap.Null{}) {
			return nil, fmt.Errorf("column %s: Hive writes nothing for NULL, so give its value in the query",
				cell.Column)
		}
		terms = append(terms, sqlscan.Backtick(cell.Column))
	}
	if in.Mapping.Timestamp != "" {
		terms = append(terms, sqlscan.Backtick(in.Mapping.Timestamp))
	}
	return terms, nil
}

func (in *Insert) keySQL() (string, error) {
	switch key := in.Mapping.Key; {
	case key.Func != nil:
		return "", errors.New("a key that a Go function makes cannot be made in the cluster")
	case key.Salter != nil:
		return key.Salter.SQL(in.keyColumns()...)
	}
	return in.keyColumns()[0], nil
}

// winners is the rows to write. Hive's tasks write side by side, so of the rows with one key only one may be written.
func (in *Insert) winners() string {
	kept := "(" + in.Query + ") source WHERE NOT " + in.skipped()
	if len(in.OrderBy) == 0 {
		return kept
	}

	var lastFirst []string
	for _, order := range in.OrderBy {
		term := sqlscan.Backtick(order.Column)
		if !order.Descending {
			term += " DESC"
		}
		lastFirst = append(lastFirst, term)
	}
	place := fmt.Sprintf("row_number() OVER (PARTITION BY %s ORDER BY %s)",
		strings.Join(in.keyColumns(), ", "), strings.Join(lastFirst, ", "))
	return "(SELECT *, " + place + " AS hivebridge_place FROM " + kept + ") ranked WHERE hivebridge_place = 1"
}
