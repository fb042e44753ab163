package jsonlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// Convert writes the lines of src to dst as delimited text, in order, and with the same bytes for any number
// of workers. Src is read as by [NewSource]. After a failure, dst has the rows that Stats counts as written.
func Convert(ctx context.Context, dst io.Writer, src io.Reader, columns []Column, opts *Options) (transfer.Stats, error) {
	opts = cmp.Or(opts, &Options{})
	return convert(ctx, newInput(src, nil, opts.MaxLine), columns, opts, func(text []byte, _ int64) error {
		_, err := dst.Write(text)
		return err
	})
}

// A task converts one chunk. A ring of them keeps the output in order, and bounds the memory.
type task struct {
	projector *projector
	chunk     chunk
	busy      sync.WaitGroup

	text []byte
	rows int64
	bad  []*transfer.RowError
}

func (t *task) run(encoder *hivetext.Encoder, maxRejects int64) {
	for number, line := range t.chunk.lines {
		fields, err := t.projector.project(line)
		if err == nil {
			t.text, err = encoder.AppendRaw(t.text, fields)
		}
		if err == nil {
			t.rows++
			continue
		}
		bad, ok := errors.AsType[*transfer.RowError](err)
		if !ok {
			bad = &transfer.RowError{Err: err}
		}
		bad.Origin, bad.Raw = transfer.Origin{File: t.chunk.file, Line: number}, string(line)
		if t.bad = append(t.bad, bad); int64(len(t.bad)) > maxRejects {
			return
		}
	}
}

type conversion struct {
	*Options
	write func(text []byte, rows int64) error
	start time.Time
	stats transfer.Stats
}

func convert(ctx context.Context, in *input, columns []Column, opts *Options, write func([]byte, int64) error) (transfer.Stats, error) {
	defer in.close()
	encoder, err := hivetext.NewEncoder(opts.Format, hiveColumns(columns))
	if err != nil {
		return transfer.Stats{}, err
	}
	workers := cmp.Or(max(0, opts.Workers), runtime.GOMAXPROCS(0))
	ring, turns := make([]task, 3*workers), make(chan struct{}, workers)
	for i := range ring {
		if ring[i].projector, err = newProjector(columns, opts.Missing); err != nil {
			return transfer.Stats{}, err
		}
		defer ring[i].busy.Wait()
	}
	c := conversion{Options: opts, write: write, start: time.Now()}
	var readErr error // reported once the chunks before it are
	for i, idle := 0, 0; idle <= len(ring); i++ {
		t := &ring[i%len(ring)]
		if err := cmp.Or(ctx.Err(), c.collect(t)); err != nil {
			return c.stats, err
		}
		var next chunk
		if readErr == nil {
			next, readErr = in.next()
		}
		if readErr != nil {
			idle++
			continue
		}
		t.chunk = chunk{append(t.chunk.text[:0], next.text...), next.file, next.before}
		t.busy.Go(func() {
			turns <- struct{}{}
			defer func() { <-turns }()
			t.run(encoder, c.MaxRejects)
		})
	}
	if readErr != io.EOF {
		return c.stats, readErr
	}
	seen := make([]bool, len(columns))
	for i := range ring {
		for column, yes := range ring[i].projector.seen {
			seen[column] = seen[column] || yes || c.stats.Written == 0
		}
	}
	return c.stats, checkSeen(columns, seen)
}

// collect waits for a task, and reports and writes what it made.
func (c *conversion) collect(t *task) error {
	t.busy.Wait()
	c.stats.Read += t.rows + int64(len(t.bad))
	c.stats.Elapsed = time.Since(c.start)
	for _, bad := range t.bad {
		if c.MaxRejects <= 0 {
			return bad
		} else if c.stats.Rejected == c.MaxRejects {
			return fmt.Errorf("too many bad lines (the limit is %d): %w", c.MaxRejects, bad)
		}
		if c.stats.Rejected++; c.OnReject != nil {
			if err := c.OnReject(bad); err != nil {
				return fmt.Errorf("reporting a rejected line: %w", err)
			}
		}
	}
	if t.rows > 0 {
		if err := c.write(t.text, t.rows); err != nil {
			return err
		}
		if c.stats.Written += t.rows; c.OnProgress != nil {
			c.OnProgress(c.stats)
		}
	}
	t.text, t.rows, t.bad = t.text[:0], 0, nil
	return nil
}
