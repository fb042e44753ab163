package hdfsdir

import (
	"context"
	"net"
	"sync/atomic"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/hivebridge/hivebridge/internal/deadline"
)

// A session is an hdfs.Client that lives as long as a context. Package hdfs itself takes no context.
type session struct {
	*hdfs.Client
	security *security // nil without Kerberos
	ctx      context.Context
	cancel   context.CancelFunc
	closed   chan struct{} // closed after Client has been closed

	lastNameNode atomic.Pointer[string] // the last one that was dialled
}

// connect starts a session, which closes itself when the context ends or the client closes.
func (c *Client) connect(ctx context.Context) (*session, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := c.lifetime.Err(); err != nil {
		return nil, err
	}

	ctx, cancel := context.WithCancel(ctx)
	stopWatchingClient := context.AfterFunc(c.lifetime, cancel)
	s := &session{security: c.security, ctx: ctx, cancel: cancel, closed: make(chan struct{})}

	options := c.options
	options.DatanodeDialFunc = s.dialDataNode
	options.NamenodeDialFunc = s.dialNameNode
	client, err := hdfs.NewClient(options)
	if err != nil {
		stopWatchingClient()
		cancel()
		return nil, err
	}
	s.Client = client

	c.sessions.Go(func() {
		defer close(s.closed)
		<-ctx.Done()
		stopWatchingClient()
		_ = s.Close()
	})
	return s, nil
}

// end closes the session, and waits until it has closed.
func (s *session) end() {
	s.cancel()
	<-s.closed
}

// withSession calls fn with a session of its own.
func (c *Client) withSession(ctx context.Context, fn func(*session) error) error {
	s, err := c.connect(ctx)
	if err != nil {
		return preferDeadlineError(ctx, err)
	}
	defer s.end()

	if err := fn(s); err != nil {
		return preferDeadlineError(ctx, err)
	}
	return nil
}

// preferDeadlineError is preferContextError, and also sees a deadline that a socket noticed before the context did.
func preferDeadlineError(ctx context.Context, err error) error {
	if ended := deadline.Err(ctx); ended != nil {
		return ended
	}
	return err
}

// dialNameNode is called again after a lost connection, and then logs in with a ticket that is still good.
func (s *session) dialNameNode(_ context.Context, network, address string) (net.Conn, error) {
	s.lastNameNode.Store(&address)
	conn, err := dial(s.ctx, network, address)
	if err != nil || s.security == nil {
		return conn, err
	}

	secured, err := s.security.logIn(s.ctx, conn, address)
	if err != nil {
		_ = conn.Close()
	}
	return secured, err
}

func (s *session) dialDataNode(_ context.Context, network, address string) (net.Conn, error) {
	return dial(s.ctx, network, address)
}

// dial returns a connection that closes when the context ends.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: dialTimeout}
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	return &socket{Conn: conn, stopWatchingSession: stop}, nil
}

// A socket closes with its session, and gives up on a peer that has gone silent.
type socket struct {
	net.Conn
	stopWatchingSession func() bool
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
	s.stopWatchingSession()
	return s.Conn.Close()
}
