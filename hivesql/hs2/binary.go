package hs2

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
)

// A binaryLink is one socket, on which calls take turns.
type binaryLink struct {
	socket  net.Conn // beneath any TLS, so that closing it never waits
	client  *thrift.TStandardClient
	timeout time.Duration
	turn    chan struct{}
	broken  error
}

func (v *server) dialBinary(ctx context.Context) (*binaryLink, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", v.address)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	transport, err := v.handshake(ctx, socket)
	if !stop() {
		err = context.Cause(ctx)
	}
	if err != nil {
		_ = socket.Close()
		return nil, v.withHint(err)
	}
	return &binaryLink{socket: socket, client: newClient(transport), timeout: v.ReplyTimeout, turn: make(chan struct{}, 1)}, nil
}

func (v *server) handshake(ctx context.Context, conn net.Conn) (thrift.TTransport, error) {
	host, _, _ := net.SplitHostPort(v.address)
	if v.TLS != nil {
		config := v.TLS.Clone()
		config.ServerName = cmp.Or(config.ServerName, host)
		secure := tls.Client(conn, config)
		if err := secure.Handshake(); err != nil {
			return nil, fmt.Errorf("TLS: %w", err)
		}
		conn = secure
	}
	if v.noSASL {
		return thrift.NewStreamTransportRW(conn), nil
	}
	return v.negotiate(ctx, conn, host)
}

func (l *binaryLink) Call(ctx context.Context, method string, args, result thrift.TStruct) (thrift.ResponseMeta, error) {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return thrift.ResponseMeta{}, context.Cause(ctx)
	}
	if l.broken != nil {
		return thrift.ResponseMeta{}, l.broken
	}
	ctx, cancel := withReplyTimeout(ctx, l.timeout)
	defer cancel()
	stop := context.AfterFunc(ctx, l.close)
	meta, err := l.client.Call(context.WithoutCancel(ctx), method, args, result)
	if !stop() {
		err = context.Cause(ctx)
	} else if err != nil {
		err = connectionFailed(err)
	}
	if err != nil {
		l.close()
		l.broken = fmt.Errorf("%w, after: %s", ErrClosed, err.Error())
	}
	return meta, err
}

func (l *binaryLink) close() { _ = l.socket.Close() }
