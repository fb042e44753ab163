package transfer

import (
	"context"
	"io"
)

// FlatMapFunc makes any number of output rows of one input row. Each call of emit adds one, which starts as
// a Map's dst does. It must not keep a record. It returns what a [MapFunc] returns, and after an error
// none of the rows that it emitted for this input is kept.
type FlatMapFunc func(ctx context.Context, src *Record, emit func() *Record) error

// FlatMap is [Map] for a row that becomes several, such as an order that becomes its items.
// They all have the input's origin. An input for which nothing is emitted counts as skipped.
func FlatMap(src Source, out Schema, fn FlatMapFunc) Source {
	m := &flatMapped{Upstream: NewUpstream(src), fn: fn, step: newStep(src.Schema(), out)}
	m.emit = m.nextOutput
	return m
}

type flatMapped struct {
	*Upstream
	fn   FlatMapFunc
	step *step
	emit func() *Record // made once, since making it allocates

	outputs []*Record // reused for every input
	emitted int       // how many the present input has
	waiting []*Record // the ones that did not fit in the last batch
}

func (m *flatMapped) Schema() Schema { return m.step.out.schema }

func (m *flatMapped) Read(ctx context.Context, b *Batch) error {
	if m.step.err != nil {
		return m.step.err
	}
	m.addWaiting(b)
	err := m.Feed(ctx, b, func(origin Origin, row Row) error { return m.mapRow(ctx, b, origin, row) })
	if err == io.EOF {
		return m.step.finish(ctx, b)
	}
	return err
}

func (m *flatMapped) mapRow(ctx context.Context, b *Batch, origin Origin, row Row) error {
	m.step.src.load(origin, row)
	m.emitted = 0
	result := m.fn(ctx, m.step.src, m.emit)
	if result == nil && m.emitted == 0 {
		result = ErrSkip
	}

	outputs := m.outputs[:m.emitted]
	keep, err := m.step.judge(b, result, outputs...)
	if keep {
		m.waiting = outputs
		m.addWaiting(b)
	}
	return err
}

func (m *flatMapped) nextOutput() *Record {
	if m.emitted == len(m.outputs) {
		m.outputs = append(m.outputs, m.step.newOutput())
	}
	dst := m.outputs[m.emitted]
	m.emitted++
	m.step.prefill(dst)
	return dst
}

// addWaiting leaves rows waiting only if the batch is full, and Feed then takes no new input.
func (m *flatMapped) addWaiting(b *Batch) {
	for len(m.waiting) > 0 && !b.Full() {
		b.Add(m.waiting[0].origin, m.waiting[0].row)
		m.waiting = m.waiting[1:]
	}
}
