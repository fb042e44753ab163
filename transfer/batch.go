package transfer

import (
	"context"
	"io"
	"slices"
)

const (
	defaultBatchRows = 1000
	batchBytes       = 4 << 20
)

// Batch holds rows in one flat slice, which is reused from one Read to the next.
type Batch struct {
	schema  Schema
	limit   int
	values  []Value
	origins []Origin
	bytes   int     // of the text in all rows but the last, which may not be filled yet
	passed  int     // rows skipped or rejected
	ledger  *Ledger // nil outside Copy
}

// NewBatch returns an empty batch, for calling a source or sink directly. It allows no rejects.
func NewBatch(schema Schema) *Batch { return &Batch{schema: schema, limit: defaultBatchRows} }

// Len returns the number of rows.
func (b *Batch) Len() int { return len(b.origins) }

// Row returns row i. The slice is valid until the next Add or Reset; its values are valid for ever.
func (b *Batch) Row(i int) Row {
	width := len(b.schema)
	return b.values[i*width : (i+1)*width : (i+1)*width]
}

// Origin returns where row i came from.
func (b *Batch) Origin(i int) Origin { return b.origins[i] }

// Reset empties the batch.
func (b *Batch) Reset() {
	clear(b.values)
	b.values, b.origins, b.bytes, b.passed = b.values[:0], b.origins[:0], 0, 0
}

// Add appends a copy of row. Values that it lacks are NULL, and it returns the copy, to be filled or changed.
func (b *Batch) Add(origin Origin, row Row) Row {
	if n := b.Len(); n > 0 {
		for _, v := range b.Row(n - 1) {
			b.bytes += len(v.text)
		}
	}
	b.values = slices.Grow(b.values, len(b.schema))[:len(b.values)+len(b.schema)]
	b.origins = append(b.origins, origin)
	added := b.Row(b.Len() - 1)
	copy(added, row)
	return added
}

// Full reports whether a source should stop adding: at the row limit, or at about 4 MiB of text.
func (b *Batch) Full() bool { return b.Len()+b.passed >= b.limit || b.bytes >= batchBytes }

// Fill is the body of a typical Read. It calls next, which adds, skips or rejects one row or returns io.EOF,
// until the batch is full. An io.EOF after some rows is left for the next Read to meet again.
func (b *Batch) Fill(ctx context.Context, next func() error) error {
	err := ctx.Err()
	for err == nil && !b.Full() {
		err = next()
	}
	if err == io.EOF && b.Len() > 0 {
		return nil
	}
	return err
}

// Skip counts a row that the source read and left out on purpose.
func (b *Batch) Skip() {
	b.passed++
	b.ledger.update(func(s *Stats) { s.Read++; s.Skipped++ })
}

// Reject counts a bad row that the source read. If it returns an error, Read must return that.
func (b *Batch) Reject(bad *RowError) error {
	b.passed++
	b.ledger.update(func(s *Stats) { s.Read++ })
	bad.label(b.schema)
	return b.ledger.Reject(bad)
}

// Adjust counts a value that the source changed because the caller asked for that.
func (b *Batch) Adjust() { b.ledger.Adjust(1) }
