package transfer_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var errBoom = errors.New("boom")

func numbers(n int) *transfertest.Source {
	rows := make([]transfer.Row, n)
	for i := range rows {
		rows[i] = transfer.Row{transfer.Int(int64(i + 1))}
	}
	return transfertest.NewSource(transfer.Schema{{Name: "n", Kind: transfer.KindInt}}, rows...)
}

// spy records the calls that end a run.
type spy struct {
	transfertest.Sink
	calls []string
	write func()
}

func (s *spy) Write(ctx context.Context, b *transfer.Batch) error {
	if s.write != nil {
		s.write()
	}
	return s.Sink.Write(ctx, b)
}

func (s *spy) Commit(ctx context.Context) error {
	s.calls = append(s.calls, "commit")
	return s.Sink.Commit(ctx)
}

func (s *spy) Abort(ctx context.Context) error {
	s.calls = append(s.calls, fmt.Sprint("abort ", ctx.Err()))
	return nil
}

type closeFails struct{ transfer.Source }

func (closeFails) Close() error { return errBoom }

func TestAnyFailureAborts(t *testing.T) {
	aborted := []string{"abort <nil>"}
	for name, c := range map[string]struct {
		src  transfer.Source
		sink transfertest.Sink
		want []string
	}{
		"source midway":  {src: numbers(3000).FailAfter(1500, errBoom), want: aborted},
		"source at end":  {src: numbers(3000).FailAfter(3000, errBoom), want: aborted},
		"a wrapped EOF":  {src: numbers(3).FailAfter(2, errors.Join(errBoom, io.EOF)), want: aborted},
		"source's Close": {src: closeFails{numbers(3)}, want: aborted},
		"sink midway": {
			src:  numbers(9000),
			sink: transfertest.Sink{WriteErr: errBoom, FailAfter: 1500},
			want: aborted,
		},
		"commit": {
			src:  numbers(3),
			sink: transfertest.Sink{CommitErr: errBoom},
			want: []string{"commit", "abort <nil>"},
		},
	} {
		sink := &spy{Sink: c.sink}
		stats, err := transfer.Copy(t.Context(), sink, c.src, nil)
		if !errors.Is(err, errBoom) || stats.Written != 0 || !cmp.Equal(sink.calls, c.want) {
			t.Errorf("%s: %v, %v, calls %q", name, err, stats, sink.calls)
		}
	}
}

func TestAPanicInATransformationAbortsAndReachesTheCaller(t *testing.T) {
	sink := &spy{}
	defer func() {
		p := fmt.Sprint(recover())
		if !strings.Contains(p, "oops") || !cmp.Equal(sink.calls, []string{"abort <nil>"}) {
			t.Errorf("recovered %q after calls %q", p, sink.calls)
		}
	}()
	explode := func(context.Context, *transfer.Record, *transfer.Record) error { panic("oops") }
	_, _ = transfer.Copy(t.Context(), sink, transfer.Map(numbers(1), nil, explode), nil)
}

func TestOneLimitCoversTheWholeRun(t *testing.T) {
	run := func(limit int64) (transfer.Stats, []string, error) {
		src := transfer.Map(numbers(10), nil, func(_ context.Context, _, src *transfer.Record) error {
			switch src.Get("N") {
			case transfer.Int(2):
				return transfer.ErrSkip
			case transfer.Int(3):
				return transfer.Reject("n", errBoom)
			}
			return nil
		})
		sink := &transfertest.Sink{Check: func(row transfer.Row) error {
			if row[0] == transfer.Int(7) {
				return errBoom
			}
			return nil
		}}

		var seen []string
		note := func(e *transfer.RowError) error {
			seen = append(seen, fmt.Sprint(e, e.Row))
			return nil
		}
		stats, err := transfer.Copy(t.Context(), sink, src, &transfer.Options{MaxRejects: limit, OnReject: note})
		return stats, seen, err
	}

	stats, seen, err := run(2)
	if want := []string{"row 3, column n: boom [3]", "row 7: boom [7]"}; err != nil || !cmp.Equal(seen, want) {
		t.Errorf("got %q, %v", seen, err)
	}
	if want := "10 read, 7 written, 1 skipped, 2 rejected"; stats.String() != want {
		t.Errorf("got %v, want %s", stats, want)
	}

	_, _, err = run(1)
	if !errors.Is(err, errBoom) || !strings.Contains(err.Error(), "the limit is 1): row 7") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestReadingOverlapsWriting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		src := transfer.Map(numbers(10), nil, func(context.Context, *transfer.Record, *transfer.Record) error {
			time.Sleep(time.Second)
			return nil
		})
		sink := &spy{write: func() { time.Sleep(time.Second) }}
		stats, err := transfer.Copy(t.Context(), sink, src, &transfer.Options{BatchRows: 1})
		if err != nil || stats.Elapsed != 11*time.Second {
			t.Errorf("ten reads and ten writes of a simulated second took %v, %v", stats.Elapsed, err)
		}
	})
}

func TestRateLimitAndProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var last transfer.Stats
		opts := &transfer.Options{RowsPerSecond: 100, OnProgress: func(s transfer.Stats) { last = s }}
		stats, err := transfer.Copy(t.Context(), &spy{}, numbers(510), opts)
		if err != nil || stats.Elapsed.Round(time.Millisecond) != 5*time.Second || last.Read != 510 {
			t.Errorf("took %v of simulated time; last progress %v; %v", stats.Elapsed, last, err)
		}
	})
}

func TestLargeRowsMakeSmallBatches(t *testing.T) {
	b := transfer.NewBatch(transfer.Strings("s"))
	big := transfertest.Row(strings.Repeat("x", 1<<20))
	for !b.Full() {
		b.Add(transfer.Origin{Line: 1}, big)
	}
	if b.Len() != 5 {
		t.Errorf("the batch holds %d rows of 1 MiB", b.Len())
	}
}

func TestARateThatCannotMeetTheDeadlineIsADeadlineError(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err := transfer.Copy(ctx, &transfertest.Sink{}, numbers(2), &transfer.Options{RowsPerSecond: 0.001})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}
