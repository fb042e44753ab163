package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hivebridge/hivebridge/internal/errkind"
)

// Concat returns the rows of the sources, one source after another. It first reads a source when the one
// before has ended and is closed. Closing the result closes them all.
//
// The columns are those of the first source. The others must have the same names, in any order, or the first
// Read fails with [ErrSchemaMismatch]. A column whose kind differs between them has the kind KindNull.
func Concat(sources ...Source) Source {
	c := &concatenated{remaining: slices.Clone(sources)}
	if len(sources) == 0 {
		c.err = errors.New("transfer: Concat needs a source") // an empty list is nearly always a mistake
		c.schema = failedSchema(c.err)
		return c
	}

	c.schema = slices.Clone(sources[0].Schema())
	for i := 1; i < len(sources); i++ {
		if err := c.align(i); err != nil {
			c.err = fmt.Errorf("source %d of Concat: %w", i+1, err)
			break
		}
	}
	return c
}

type concatenated struct {
	schema    Schema
	remaining []Source // not yet closed; the first is being read
	err       error
}

// align gives source i the columns of the result.
func (c *concatenated) align(i int) error {
	own := c.remaining[i].Schema()
	if len(own) != len(c.schema) {
		return errkind.Errorf(ErrSchemaMismatch,
			"it has the columns %v, and the first has %v", own.Names(), c.schema.Names())
	}

	if !slices.Equal(own.Names(), c.schema.Names()) {
		reordered, err := pickEach(own, c.schema.Names())
		if err != nil {
			return err
		}
		own = reordered
		c.remaining[i] = Map(c.remaining[i], reordered, nil)
	}

	for position := range c.schema {
		c.schema[position] = c.schema[position].merge(own[position])
	}
	return nil
}

// pickEach returns the columns of a schema in the order of the names. No two names may find the same column.
func pickEach(schema Schema, names []string) (Schema, error) {
	picked := make(Schema, len(names))
	taken := make([]bool, len(schema))
	for position, name := range names {
		i, err := schema.Index(name)
		if err != nil {
			return nil, err
		}
		if taken[i] {
			return nil, errkind.Errorf(ErrSchemaMismatch, "the first source has two columns called %q", name)
		}
		taken[i] = true
		picked[position] = schema[i]
	}
	return picked, nil
}

// merge keeps of a column's description only what holds for the other column too.
func (c Column) merge(other Column) Column {
	switch {
	case c.Kind != other.Kind:
		return Column{Name: c.Name}
	case c.Precision != other.Precision || c.Scale != other.Scale:
		return Column{Name: c.Name, Kind: c.Kind}
	}
	return c
}

func (c *concatenated) Schema() Schema { return c.schema }

func (c *concatenated) Read(ctx context.Context, b *Batch) error {
	if c.err == nil {
		c.err = c.read(ctx, b)
	}
	return c.err
}

func (c *concatenated) read(ctx context.Context, b *Batch) error {
	if len(c.remaining) == 0 {
		return io.EOF
	}
	current := c.remaining[0]
	if err := current.Read(ctx, b); err != io.EOF {
		return err
	}
	c.remaining = c.remaining[1:]
	if err := current.Close(); err != nil {
		return fmt.Errorf("closing a source of Concat: %w", err) // bare, an io.EOF would pass for the end of them all
	}
	return nil
}

func (c *concatenated) Close() (err error) {
	if c.err == nil || c.err == io.EOF {
		c.err = errSourceClosed
	}
	for _, src := range c.remaining {
		err = errors.Join(err, src.Close())
	}
	c.remaining = nil
	return err
}
