package transfer

import (
	"context"
	"io"
	"slices"
)

const (
	defaultBatchRows = 1000
	batchBytes       = 4 << 20
	// batchValues keeps the values themselves to about batchBytes when rows have many columns.
	batchValues = 128 << 10
)

// Batch holds rows in one flat slice, which is reused from one Read to the next.
type Batch struct {
	schema Schema
	limit  int
	ledger *Ledger // nil outside Copy

	values  []Value
	origins []Origin
	bytes   int  // of the text in all rows but the last, which may not be filled yet
	leftOut int  // rows skipped or rejected
	relayed bool // its rows come from an Upstream, which has counted them as read
}

// NewBatch returns an empty batch, for calling a source or sink directly. It allows no rejects.
// A source that wraps another uses an [Upstream] instead.
func NewBatch(schema Schema) *Batch { return &Batch{schema: schema, limit: defaultBatchRows} }

// inner returns an empty batch of the same run, for other columns.
func (b *Batch) inner(schema Schema) *Batch {
	return &Batch{schema: schema, limit: b.limit, ledger: b.ledger}
}

// Len returns the number of rows.
func (b *Batch) Len() int { return len(b.origins) }

// Row returns row i. The slice is valid until the next Add or Reset; its values are valid for ever.
func (b *Batch) Row(i int) Row {
	start := i * len(b.schema)
	end := start + len(b.schema)
	return b.values[start:end:end]
}

// Origin returns where row i came from.
func (b *Batch) Origin(i int) Origin { return b.origins[i] }

// Ledger returns the ledger of the run, which is nil for a batch from [NewBatch].
// A source counts its own rows with the batch's Skip, Reject and Adjust, not with the ledger's.
func (b *Batch) Ledger() *Ledger { return b.ledger }

// Reset empties the batch.
func (b *Batch) Reset() {
	clear(b.values)
	b.values = b.values[:0]
	b.origins = b.origins[:0]
	b.bytes = 0
	b.leftOut = 0
	b.relayed = false
}

// Add appends a copy of row. Values that it lacks are NULL, and it returns the copy, to be filled or changed.
func (b *Batch) Add(origin Origin, row Row) Row {
	b.bytes += b.lastRowBytes()
	width := len(b.schema)
	b.values = slices.Grow(b.values, width)[:len(b.values)+width]
	b.origins = append(b.origins, origin)

	added := b.Row(b.Len() - 1)
	copy(added, row)
	return added
}

func (b *Batch) lastRowBytes() (bytes int) {
	if b.Len() == 0 {
		return 0
	}
	row := b.Row(b.Len() - 1)
	for i := range row {
		bytes += len(row[i].text)
	}
	return bytes
}

// Full reports whether a source should stop adding: at the row limit, or at about 4 MiB.
func (b *Batch) Full() bool {
	return b.Len()+b.leftOut >= b.limit ||
		len(b.values) >= batchValues ||
		b.bytes >= batchBytes ||
		b.lastRowBytes() >= batchBytes
}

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
	b.leftOut++
	b.ledger.locked(func() { b.ledger.stats.Skipped++ })
}

// Reject counts a bad row that the source read. If it returns an error, Read must return that.
func (b *Batch) Reject(bad *RowError) error {
	b.leftOut++
	bad.label(b.schema)
	return b.ledger.reject(bad)
}

// Adjust counts a value that the source changed because the caller asked for that.
func (b *Batch) Adjust() { b.ledger.Adjust(1) }

// readFrom fills the batch anew, and counts the rows that entered the run with it.
func (b *Batch) readFrom(ctx context.Context, src Source) error {
	b.Reset()
	err := src.Read(ctx, b)
	if !b.relayed {
		b.ledger.locked(func() { b.ledger.stats.Read += int64(b.Len() + b.leftOut) })
	}
	return err
}
