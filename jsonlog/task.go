package jsonlog

import (
	"context"
	"errors"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// A task is one chunk, and the text and bad lines that a worker makes of it. Its buffers are used again.
type task struct {
	chunk chunk
	done  chan struct{}

	text []byte
	rows int64
	bad  []*transfer.RowError
}

// load copies a chunk out of the reader's buffer, which the next read overwrites.
func (t *task) load(c chunk) {
	if !c.isLong() {
		c.text = append(t.chunk.text[:0], c.text...)
	}
	t.chunk = c
}

// weight is the task's share of the pipeline's budget.
func (t *task) weight() int64 { return int64(min(len(t.chunk.text), bytesInFlight)) }

func (t *task) reset() {
	if t.chunk.isLong() { // or every task would come to keep buffers of that size
		t.chunk.text = nil
		t.text = nil
	}
	t.text = t.text[:0]
	t.rows = 0
	t.bad = nil
}

// A worker converts tasks on one goroutine.
type worker struct {
	projector  *projector
	encoder    *hivetext.Encoder
	maxRejects int64
}

func (w *worker) serve(ctx context.Context, tasks <-chan *task) {
	for t := range tasks {
		if ctx.Err() == nil {
			w.convert(t)
		}
		if t.chunk.isLong() {
			w.projector.dropBuffers()
		}
		t.done <- struct{}{}
	}
}

func (w *worker) convert(t *task) {
	for number, line := range t.chunk.lines {
		fields, err := w.projector.project(line)
		if err == nil {
			t.text, err = w.encoder.AppendRaw(t.text, fields)
		}
		if err == nil {
			t.rows++
			continue
		}

		bad, ok := errors.AsType[*transfer.RowError](err)
		if !ok {
			bad = &transfer.RowError{Err: err}
		}
		bad.Origin = transfer.Origin{File: t.chunk.file, Line: number}
		bad.Raw = string(line)
		t.bad = append(t.bad, bad)
		if int64(len(t.bad)) > w.maxRejects {
			return // the run will fail here at the latest
		}
	}
}
