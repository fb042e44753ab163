// Package ctxio lets a context end the wait for a call that takes none, such as reading a pipe.
//
// Such a call cannot be stopped. It gets a grace period to return, and is then left to finish on its
// own goroutine, where it touches none of the caller's memory.
package ctxio

import (
	"context"
	"io"
	"os"

	"github.com/hivebridge/hivebridge/internal/grace"
)

// Call returns what fn returns, or the context's error if fn is still blocked after the grace period.
// A panic in fn continues on the caller's goroutine.
func Call[T any](ctx context.Context, fn func() (T, error)) (T, error) {
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}

	// The goroutine sends a function, so that a panic can be passed on like a result.
	finished := make(chan func() (T, error), 1)
	go func() {
		defer func() {
			if value := recover(); value != nil {
				finished <- func() (T, error) { panic(value) }
			}
		}()
		result, err := fn()
		finished <- func() (T, error) { return result, err }
	}()

	extended, cancel := grace.Extend(ctx)
	defer cancel()
	select {
	case outcome := <-finished:
		return outcome()
	case <-extended.Done():
		return none, ctx.Err()
	}
}

// isRegular reports whether a file never waits for another program, and so needs no goroutine.
func isRegular(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}

// Reader is a reader whose waits end with a context. Its first error is final.
type Reader struct {
	// Context may be replaced between calls of Read.
	Context context.Context

	from    io.Reader
	regular bool
	buffer  []byte // what the blocked call reads into
	err     error
}

// maxRead bounds a Reader's own buffer.
const maxRead = 256 << 10

// NewReader returns a Reader of from.
func NewReader(ctx context.Context, from io.Reader) *Reader {
	file, isFile := from.(*os.File)
	return &Reader{Context: ctx, from: from, regular: isFile && isRegular(file)}
}

// MayBlock reports whether a Read can wait for another program, as on a pipe.
func (r *Reader) MayBlock() bool { return !r.regular }

// Read implements io.Reader.
func (r *Reader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		r.err = r.Context.Err()
	}
	if r.err != nil {
		return 0, r.err
	}
	if r.regular {
		n, r.err = r.from.Read(p)
		return n, r.err
	}

	if r.buffer == nil {
		r.buffer = make([]byte, maxRead)
	}
	buffer := r.buffer[:min(len(p), maxRead)]
	n, r.err = Call(r.Context, func() (int, error) { return r.from.Read(buffer) })
	return copy(p, buffer[:n]), r.err
}

// Writer is a writer whose waits end with a context. Its first error is final.
type Writer struct {
	ctx     context.Context
	to      io.Writer
	regular bool
	buffer  []byte // what the blocked call writes from
	err     error
}

// NewWriter returns a Writer to to.
func NewWriter(ctx context.Context, to io.Writer) *Writer {
	file, isFile := to.(*os.File)
	return &Writer{ctx: ctx, to: to, regular: isFile && isRegular(file)}
}

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (n int, err error) {
	if w.err != nil {
		return 0, w.err
	}
	if w.regular {
		n, w.err = w.to.Write(p)
		return n, w.err
	}

	w.buffer = append(w.buffer[:0], p...)
	buffer := w.buffer
	n, w.err = Call(w.ctx, func() (int, error) { return w.to.Write(buffer) })
	return n, w.err
}
