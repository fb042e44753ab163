// Package zkread makes one short visit to a ZooKeeper ensemble, and says why if no member answers.
package zkread

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"time"

	"github.com/go-zookeeper/zk"

	"github.com/hivebridge/hivebridge/internal/deadline"
)

const (
	sessionTimeout = 30 * time.Second
	maxReplyBytes  = 16 << 20
)

// Visit calls read with a connection to the first of the hosts that answers within the limit.
func Visit(ctx context.Context, hosts []string, limit time.Duration, read func(*zk.Conn) error) error {
	var failures error
	for _, host := range hosts {
		err := visitHost(ctx, host, limit, read)

		// A missing or forbidden node is an answer too, and the other hosts would give the same one.
		answered := err == nil || errors.Is(err, zk.ErrNoNode) || errors.Is(err, zk.ErrNoAuth)
		if answered {
			return err
		}
		if err := deadline.Err(ctx); err != nil {
			return err
		}
		failures = errors.Join(failures, fmt.Errorf("no answer from ZooKeeper at %s: %w", host, err))
	}
	return failures
}

func visitHost(ctx context.Context, host string, limit time.Duration, read func(*zk.Conn) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	// Dialling here keeps the cause of a failure, which the library would only log.
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", host)
	if err != nil {
		return err
	}
	defer socket.Close()

	// The library takes no context, so closing the socket is what interrupts it.
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	defer stop()

	conn, events, err := zk.Connect([]string{socket.RemoteAddr().String()}, sessionTimeout,
		zk.WithDialer(dialOnce(socket)),
		zk.WithLogger(log.New(io.Discard, "", 0)),
		zk.WithMaxBufferSize(maxReplyBytes))
	if err != nil {
		return err
	}
	err = read(conn)
	conn.Close()

	// The channel closes when the library's goroutines have ended.
	for range events {
		continue
	}
	return err
}

// dialOnce returns a dialer that gives the library an open socket, and does not let it reconnect.
func dialOnce(socket net.Conn) zk.Dialer {
	used := false
	return func(string, string, time.Duration) (net.Conn, error) {
		if used {
			return nil, net.ErrClosed
		}
		used = true
		return socket, nil
	}
}
