package hs2

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivebridge/hivebridge/internal/kerberos"
)

// A binaryLink is one socket, which carries one call at a time.
type binaryLink struct {
	socket       net.Conn // beneath any TLS, so that closing it never waits
	client       *thrift.TStandardClient
	replyTimeout time.Duration

	callLock chan struct{} // a mutex whose wait a context can end
	broken   error         // set by the first call that fails, which leaves the stream out of step
}

func (s *server) dialBinary(ctx context.Context) (link, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", s.address)
	if err != nil {
		return nil, err
	}

	// The handshake takes no context, so closing the socket is what interrupts it.
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	transport, err := s.handshake(ctx, socket)
	interrupted := !stop()
	if interrupted && !errors.Is(err, kerberos.ErrNoKDC) {
		err = context.Cause(ctx)
	}
	if err != nil {
		_ = socket.Close()
		return nil, s.withHint(err)
	}

	return &binaryLink{
		socket:       socket,
		client:       newClient(transport),
		replyTimeout: s.ReplyTimeout,
		callLock:     make(chan struct{}, 1),
	}, nil
}

// handshake starts TLS and logs in by SASL, if the server uses them.
func (s *server) handshake(ctx context.Context, conn net.Conn) (thrift.TTransport, error) {
	if s.TLS != nil {
		config := s.TLS.Clone()
		config.ServerName = cmp.Or(config.ServerName, s.host())
		secure := tls.Client(conn, config)
		if err := secure.Handshake(); err != nil {
			return nil, fmt.Errorf("TLS: %w", err)
		}
		conn = secure
	}

	if s.noSASL {
		return thrift.NewStreamTransportRW(conn), nil
	}
	return s.negotiateSASL(ctx, conn)
}

func (l *binaryLink) Call(
	ctx context.Context, method string, args, result thrift.TStruct,
) (thrift.ResponseMeta, error) {
	select {
	case l.callLock <- struct{}{}:
		defer func() { <-l.callLock }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return thrift.ResponseMeta{}, context.Cause(ctx)
	}
	if l.broken != nil {
		return thrift.ResponseMeta{}, l.broken
	}

	// Thrift does not watch the context while it reads, so closing the socket is what interrupts it.
	ctx, cancel := withReplyTimeout(ctx, l.replyTimeout)
	defer cancel()
	stop := context.AfterFunc(ctx, l.close)
	meta, err := l.client.Call(context.WithoutCancel(ctx), method, args, result)
	interrupted := !stop()

	switch {
	case interrupted:
		err = context.Cause(ctx)
	case err != nil:
		err = connectionFailed(err)
	default:
		return meta, nil
	}
	l.close()
	l.broken = fmt.Errorf("%w, after: %s", ErrClosed, err.Error())
	return meta, err
}

func (l *binaryLink) close() { _ = l.socket.Close() }
