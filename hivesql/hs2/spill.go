package hs2

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/hivebridge/hivebridge/internal/tempfile"
)

// A fetch asks for a number of rows, not of bytes. If rows turn wide late in a result, one reply can be huge,
// and since it comes column by column, no row is whole before its end. So the rest of such a reply goes to a file.
const (
	maxReplyInMemory = 16 << 20
	// minSpilledValue is the size below which a value is hardly larger than its ticket.
	minSpilledValue = 64
)

// A spill holds the long values of one reply. Each is replaced in the reply by a ticket.
type spill struct {
	// A reply can still be coming in the background when its result is closed.
	mu     sync.Mutex
	file   *os.File // nil until it is needed
	size   int64
	secret string // it starts every ticket, and no value can guess it
	closed bool
	err    error // the first failure of the file
}

type spillKey struct{}

// withSpill is how a spill reaches the protocol, through Thrift's generated code.
func withSpill(ctx context.Context, s *spill) context.Context {
	return context.WithValue(ctx, spillKey{}, s)
}

func spillOf(ctx context.Context) *spill {
	s, _ := ctx.Value(spillKey{}).(*spill)
	return s
}

// store moves a value from the connection to the file. It fails only if the connection does.
func (s *spill) store(from io.Reader, length int64) (ticket string, err error) {
	s.mu.Lock()
	if s.file == nil && s.err == nil && !s.closed {
		s.secret = rand.Text()
		s.file, s.err = tempfile.New("")
	}
	b := binary.BigEndian.AppendUint64([]byte(s.secret), uint64(s.size))
	b = binary.BigEndian.AppendUint64(b, uint64(length))
	s.mu.Unlock()

	_, err = io.CopyN(s, from, length)
	return string(b), err
}

// Write never fails, so that a reply is always read to its end and the session stays usable.
func (s *spill) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.size += int64(len(p))
	if s.err == nil && !s.closed {
		_, s.err = s.file.Write(p)
	}
	return len(p), nil
}

// The methods below are for when the reply is complete.

func (s *spill) isUsed() bool { return s.secret != "" }

// load returns the value that a ticket stands for, and any other text as it is.
func (s *spill) load(text string) string {
	place, isTicket := strings.CutPrefix(text, s.secret)
	if !isTicket || s.err != nil {
		return text
	}
	offset := binary.BigEndian.Uint64([]byte(place[:8]))
	value := make([]byte, binary.BigEndian.Uint64([]byte(place[8:])))
	_, s.err = s.file.ReadAt(value, int64(offset))
	return string(value)
}

func (s *spill) failure() error {
	if s.err == nil {
		return nil
	}
	// It is not wrapped: an io.EOF here must never pass for the end of a result.
	return fmt.Errorf("keeping wide rows in a temporary file: %s", s.err.Error())
}

// close may be called at any time.
func (s *spill) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if s.file != nil {
		_ = s.file.Close() // its contents are of no more use
	}
}
