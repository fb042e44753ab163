package jsonlog_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/jsonlog"
	"github.com/hivebridge/hivebridge/transfer"
)

// openPipe gives one line and the start of another, and then nothing.
func openPipe(t *testing.T) io.Reader {
	r, w := io.Pipe()
	t.Cleanup(func() { _ = w.Close() })
	go func() { _, _ = io.WriteString(w, `{"a":1}`+"\n"+`{"a":`) }()
	return r
}

// endsWithItsDeadline runs a job that cannot finish, in simulated time.
func endsWithItsDeadline(t *testing.T, job func(*testing.T, context.Context) error) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		start := time.Now()
		err := job(t, ctx)
		if late := time.Since(start) - time.Minute; !errors.Is(err, context.DeadlineExceeded) || late > time.Second {
			t.Errorf("%v, %v after the deadline", err, late)
		}
	})
}

func TestAPipeThatStaysOpenHoldsBackNoRow(t *testing.T) {
	endsWithItsDeadline(t, func(t *testing.T, ctx context.Context) error {
		fromConvert, out := io.Pipe()
		go func() {
			line, _ := bufio.NewReader(fromConvert).ReadString('\n')
			if line != "1\n" || ctx.Err() != nil {
				t.Errorf("got %q, %v", line, ctx.Err())
			}
		}()
		_, err := jsonlog.Convert(ctx, out, openPipe(t), parse(t, "a"), nil)
		return err
	})
	endsWithItsDeadline(t, func(t *testing.T, ctx context.Context) error {
		src, err := jsonlog.NewSource(openPipe(t), parse(t, "a"), nil)
		live.Must(t, err)
		b := transfer.NewBatch(src.Schema())
		if err := src.Read(ctx, b); err != nil || b.Len() != 1 {
			t.Errorf("%d rows, %v", b.Len(), err)
		}
		b.Reset()
		return src.Read(ctx, b)
	})
}

func TestABlockedOutputEndsWithTheContext(t *testing.T) {
	endsWithItsDeadline(t, func(t *testing.T, ctx context.Context) error {
		_, unread := io.Pipe()
		defer unread.Close()
		_, err := jsonlog.Convert(ctx, unread, openPipe(t), parse(t, "a"), nil)
		return err
	})
}
