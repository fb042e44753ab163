package folder

import (
	"errors"

	"github.com/hivebridge/hivebridge/transfer"
)

// RowWriter encodes batches into [Parts], and rejects the rows that cannot be encoded.
type RowWriter struct {
	Parts  *Parts
	Ledger *transfer.Ledger
	// Encode appends a row's line. For a bad row it returns lines as they were, and a *transfer.RowError.
	Encode func(lines []byte, row transfer.Row) ([]byte, error)
	// Written counts the rows so far.
	Written int64

	lines []byte
}

// Write takes one batch.
func (w *RowWriter) Write(b *transfer.Batch) error {
	w.lines = w.lines[:0]
	var rows int64
	for i := range b.Len() {
		var err error
		w.lines, err = w.Encode(w.lines, b.Row(i))
		if err == nil {
			rows++
			continue
		}

		bad, ok := errors.AsType[*transfer.RowError](err)
		if !ok {
			return err
		}
		bad.Origin = b.Origin(i)
		bad.Row = b.Row(i)
		if err := w.Ledger.Reject(bad); err != nil {
			return err
		}
	}
	w.Written += rows
	return w.Parts.Write(w.lines, rows)
}
