package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"
)

// lastWrite is how long a write may still take once the job's context has ended.
const lastWrite = 200 * time.Millisecond

var errBlocked = errors.New("nobody reads the output")

// A stream is stdout or stderr. A write to a full pipe cannot be stopped, so it is left behind on its goroutine.
type stream struct {
	file     *os.File
	jobEnded context.Context

	mu      sync.Mutex
	blocked bool
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.blocked {
		return 0, errBlocked
	}

	type result struct {
		n   int
		err error
	}
	written := make(chan result, 1)
	go func(p []byte) {
		n, err := s.file.Write(p)
		written <- result{n: n, err: err}
	}(slices.Clone(p))

	select {
	case r := <-written:
		return r.n, r.err
	case <-s.jobEnded.Done():
	}
	select {
	case r := <-written:
		return r.n, r.err
	case <-time.After(lastWrite):
		s.blocked = true
		return 0, errBlocked
	}
}
