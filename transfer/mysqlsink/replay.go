package mysqlsink

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/hivebridge/hivebridge/transfer"
)

// A record is a row from the spool.
type record struct {
	ordinal int64
	origin  transfer.Origin
	row     transfer.Row

	args []any  // the row as a prepared statement takes it
	line []byte // or as a bulk load does
}

// A block is the records that are sent together, and the memory that they share.
type block struct {
	records []record
	data    []byte
	values  []transfer.Value
	args    []any
	text    []byte
}

// A cursor reads the spool from its start.
type cursor struct {
	*spool
	at   int64
	last record
}

// replay calls fn with each block, and gets the next one ready meanwhile. Fn must not keep the records.
func (s *spool) replay(fn func([]record) error) error {
	c, current, next := cursor{spool: s}, &block{}, &block{}
	readErr := c.read(current)
	for readErr == nil && len(current.records) > 0 {
		var reading sync.WaitGroup
		reading.Go(func() { readErr = c.read(next) })
		err := fn(current.records)
		if reading.Wait(); err != nil {
			return err
		}
		current, next = next, current
	}
	if readErr != nil {
		return fmt.Errorf("reading the spool: %w", readErr)
	}
	return nil
}

// read leaves b without records at the end.
func (c *cursor) read(b *block) error {
	b.records, b.values, b.args, b.text = b.records[:0], b.values[:0], b.args[:0], b.text[:0]
	if c.at == c.size {
		return nil
	}
	var header [blockHeader]byte
	if _, err := c.file.ReadAt(header[:], c.at); err != nil {
		return err
	}
	length := int(binary.LittleEndian.Uint64(header[:]))
	b.data = slices.Grow(b.data[:0], length)[:length]
	if _, err := c.file.ReadAt(b.data, c.at+blockHeader); err != nil {
		return err
	}
	c.at += blockHeader + int64(length)
	b.values = slices.Grow(b.values, min(length, c.plan.maxRows*len(c.plan.columns))) // or records would hold each outgrown array
	for d := (decoder{b.data, string(b.data), 0}); d.at < length; {
		if file := d.value(); !file.IsNull() {
			c.last.origin.File = file.Text()
		}
		c.last.origin.Line, _ = d.value().Int64()
		start := len(b.values)
		for range c.plan.columns {
			b.values = append(b.values, d.value())
		}
		c.last.ordinal, c.last.row = c.last.ordinal+1, b.values[start:]
		b.add(c.last, c.plan)
	}
	return nil
}

func (b *block) add(r record, p *plan) {
	if p.bulk {
		start := len(b.text)
		b.text = appendLine(b.text, r.row, p.inHex)
		r.line = b.text[start:]
	} else {
		start := len(b.args)
		for i, v := range r.row {
			b.args = append(b.args, p.columns[i].arg(v))
		}
		r.args = b.args[start:]
	}
	b.records = append(b.records, r)
}

type decoder struct {
	data []byte
	text string // the same bytes, for strings to share
	at   int
}

func (d *decoder) value() transfer.Value {
	kind := transfer.Kind(d.data[d.at])
	if d.at++; kind == transfer.KindNull {
		return transfer.Null()
	}
	n, size := binary.Varint(d.data[d.at:])
	switch d.at += size; kind {
	case transfer.KindInt:
		return transfer.Int(n)
	case transfer.KindFloat:
		return transfer.Float(math.Float64frombits(uint64(n)))
	default:
		d.at += int(n)
		return transfer.String(d.text[d.at-int(n) : d.at])
	}
}
