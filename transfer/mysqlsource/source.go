package mysqlsource

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsource/internal/increment"
	"github.com/hivebridge/hivebridge/transfer/mysqlsource/internal/selection"
	"github.com/hivebridge/hivebridge/transfer/mysqlsource/internal/snapshot"
)

// Source is a transfer.Source of the rows that a table or a query had when it was opened.
// It holds its connections until Close, and ALTER TABLE waits for that.
type Source struct {
	selection *selection.Selection
	columns   []selection.Column
	schema    transfer.Schema
	nullDates []int // the columns whose impossible dates become NULL

	snapshot *snapshot.Snapshot
	ranges   []selection.Range
	window   *increment.Window // nil unless the read is incremental

	readers  *readers // nil until the first Read
	current  *block
	rows     int64
	complete bool
	err      error
}

var errClosed = errors.New("mysqlsource: the source is closed")

// Schema implements transfer.Source.
func (s *Source) Schema() transfer.Schema { return s.schema }

// Definition returns the columns of [Source.Schema] with their types in MySQL, such as "tinyint(1)",
// "bigint unsigned" or "decimal(10,2)", ready for ddlgen.FromMySQL.
// That of a query has no Name and no comments, and its ENUM and SET types list no members.
func (s *Source) Definition() *ddlgen.MySQLTable {
	table := &ddlgen.MySQLTable{Database: s.selection.Database, Name: s.selection.Table, Comment: s.selection.Comment}
	for _, c := range s.columns {
		table.Columns = append(table.Columns, ddlgen.MySQLColumn{Name: c.Name, Type: c.Printed, Comment: c.Comment})
	}
	return table
}

// Connections returns how many connections read the rows.
func (s *Source) Connections() int { return min(len(s.snapshot.Sessions), len(s.ranges)) }

// Count has the server count the rows in the snapshot, which is what a whole run reports as Read.
// Call it before the first Read.
func (s *Source) Count(ctx context.Context) (int64, error) {
	if s.readers != nil || s.err != nil {
		return 0, errors.New("mysqlsource: Count must come before Read and Close")
	}
	row, err := s.selection.First(ctx, s.snapshot.Leader(), "COUNT(*)", selection.Range{})
	if err != nil {
		return 0, fmt.Errorf("counting the rows of %s: %w", describe(s.selection), err)
	}
	return transfer.String(row[0]).Int64()
}

// Watermark returns where the next incremental read starts. Store it only after the sink has committed.
// It fails until the source has given its last row, and still works after Close.
// It passes the rows that the run rejected, so the next read does not give them again.
func (s *Source) Watermark() (Watermark, error) {
	if s.window == nil {
		return Watermark{}, errors.New("mysqlsource: there is no watermark without the Incremental option")
	}
	if !s.complete {
		return Watermark{}, errors.New("mysqlsource: there is no watermark until every row has been read")
	}
	return Watermark(s.window.Next()), nil
}

// Read implements transfer.Source.
func (s *Source) Read(ctx context.Context, b *transfer.Batch) error {
	if s.err != nil {
		return s.err
	}
	if s.readers == nil {
		s.readers = startReaders(context.WithoutCancel(ctx), s.snapshot.Sessions, s.statements())
	}

	s.err = b.Fill(ctx, func() error {
		if s.current == nil {
			return s.receive(ctx)
		}
		s.addNext(b)
		return nil
	})
	s.complete = s.err == io.EOF
	return s.err
}

func (s *Source) receive(ctx context.Context) (err error) {
	s.current, err = s.readers.next(ctx)
	if err != nil && err != io.EOF {
		return fmt.Errorf("reading %s failed after %d rows: %w", describe(s.selection), s.rows, err)
	}
	return err
}

// addNext moves one row from the current block into b.
func (s *Source) addNext(b *transfer.Batch) {
	row := s.current.take()
	s.rows++

	if s.window != nil && !s.window.Admit(row) {
		b.Skip()
	} else {
		added := b.Add(transfer.Origin{Line: s.rows}, row)
		for _, column := range s.nullDates {
			if selection.IsImpossibleDate(added[column]) {
				added[column] = transfer.Null()
				b.Adjust()
			}
		}
	}

	if s.current.isUsedUp() {
		s.current.giveBack()
		s.current = nil
	}
}

// statements returns the statement for each range.
func (s *Source) statements() statements {
	terms := selection.Terms(s.columns, s.snapshot.Leader().Driver.DatesAsText)
	result := statements{schema: s.schema, args: s.selection.Args}
	if s.window != nil {
		terms += ", " + s.window.EdgeTerm()
		result.schema = append(slices.Clone(s.schema), increment.EdgeColumn)
	}

	for _, r := range s.ranges {
		result.queries = append(result.queries, s.selection.Select(terms, r))
	}
	return result
}

// Close implements transfer.Source. Each connection goes back to the pool as it came, or is closed.
func (s *Source) Close() error {
	if s.err == nil || s.err == io.EOF {
		s.err = errClosed
	}
	if s.readers != nil {
		s.readers.stop()
	}
	s.snapshot.Close()
	return nil
}
