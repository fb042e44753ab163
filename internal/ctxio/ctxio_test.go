package ctxio

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
)

func TestABlockedPipeEndsWithTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent, _ := io.Pipe()
		defer silent.Close()
		_, full := io.Pipe()
		defer full.Close()

		for _, blocked := range []func(context.Context) (int, error){
			func(ctx context.Context) (int, error) { return NewReader(ctx, silent).Read(make([]byte, 1)) },
			func(ctx context.Context) (int, error) { return NewWriter(ctx, full).Write([]byte("x")) },
		} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			start := time.Now()
			_, err := blocked(ctx)
			if took := time.Since(start); !errors.Is(err, context.DeadlineExceeded) || took > 61*time.Second {
				t.Errorf("%v, after %v of simulated time", err, took)
			}
			cancel()
		}
	})
}

func TestBytesPassUnchanged(t *testing.T) {
	text := strings.Repeat("0123456789", 100_000)
	var out bytes.Buffer
	in := NewReader(t.Context(), iotest.DataErrReader(strings.NewReader(text)))
	if _, err := io.Copy(NewWriter(t.Context(), &out), in); err != nil || out.String() != text {
		t.Errorf("%d bytes passed, %v", out.Len(), err)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if value := recover(); value != "oops" {
			t.Errorf("recovered %v", value)
		}
	}()
	_, _ = Call(t.Context(), func() (int, error) { panic("oops") })
}
