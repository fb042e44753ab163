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

// Visit calls read with a connection to the first of the hosts that answers within the limit.
func Visit(ctx context.Context, hosts []string, limit time.Duration, read func(*zk.Conn) error) error {
	var failures error
	for _, host := range hosts {
		err := visit(ctx, host, limit, read)
		if err == nil || errors.Is(err, zk.ErrNoNode) || errors.Is(err, zk.ErrNoAuth) {
			return err
		}
		if err := deadline.Err(ctx); err != nil {
			return err
		}
		failures = errors.Join(failures, fmt.Errorf("no answer from ZooKeeper at %s: %w", host, err))
	}
	return failures
}

func visit(ctx context.Context, host string, limit time.Duration, read func(*zk.Conn) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// Dialling here keeps the cause of a failure, which the library would only log.
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", host)
	if err != nil {
		return err
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	used := false
	once := func(string, string, time.Duration) (net.Conn, error) {
		if used {
			return nil, net.ErrClosed
		}
		used = true
		return socket, nil
	}
	conn, events, err := zk.Connect([]string{socket.RemoteAddr().String()}, 30*time.Second,
		zk.WithDialer(once), zk.WithLogger(log.New(io.Discard, "", 0)), zk.WithMaxBufferSize(16<<20))
	if err != nil {
		return err
	}
	err = read(conn)
	conn.Close()
	for range events { // it closes when the library's goroutines have ended
		continue
	}
	return err
}
