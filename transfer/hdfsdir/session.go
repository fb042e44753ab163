package hdfsdir

import (
	"cmp"
	"context"
	"net"
	"sync/atomic"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/hivebridge/hivebridge/internal/deadline"
)

// A session is a library client that lives as long as a context. The library itself takes none.
type session struct {
	*hdfs.Client
	ctx      context.Context
	end      func()
	namenode atomic.Pointer[string] // the last one that was reached
}

func (c *Client) connect(ctx context.Context) (*session, error) {
	if err := cmp.Or(ctx.Err(), c.closed.Err()); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(c.closed, cancel)
	s, options := &session{ctx: ctx}, c.options
	options.DatanodeDialFunc = s.dial
	options.NamenodeDialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		s.namenode.Store(&address)
		return s.dial(ctx, network, address)
	}
	var err error
	if s.Client, err = hdfs.NewClient(options); err != nil {
		stop()
		cancel()
		return nil, err
	}
	done := make(chan struct{})
	c.open.Go(func() {
		defer close(done)
		<-ctx.Done()
		stop()
		_ = s.Close()
	})
	s.end = func() { cancel(); <-done }
	return s, nil
}

func (c *Client) with(ctx context.Context, fn func(*session) error) error {
	s, err := c.connect(ctx)
	if err == nil {
		defer s.end()
		err = fn(s)
	}
	if err != nil {
		return cmp.Or(deadline.Err(ctx), err)
	}
	return nil
}

func (s *session) dial(_ context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(s.ctx, network, address)
	if err != nil {
		return nil, err
	}
	return &socket{conn, context.AfterFunc(s.ctx, func() { _ = conn.Close() })}, nil
}

// A socket closes with its session, and gives up on a peer that has gone silent.
type socket struct {
	net.Conn
	stop func() bool
}

func (s *socket) Read(p []byte) (int, error) {
	_ = s.SetReadDeadline(time.Now().Add(replyTimeout))
	return s.Conn.Read(p)
}

func (s *socket) Write(p []byte) (int, error) {
	_ = s.SetDeadline(time.Now().Add(replyTimeout))
	return s.Conn.Write(p)
}

func (s *socket) Close() error {
	s.stop()
	return s.Conn.Close()
}
