package rpcsasl

import (
	"errors"
	"net"

	"github.com/hivebridge/hivebridge/internal/kerberos"
)

// A conn is a connection after its login. If it has a layer, what passes is wrapped in messages of SASL.
type conn struct {
	net.Conn
	layer   *kerberos.Layer
	greeted bool   // the library has written its greeting
	unread  []byte // of the last message
}

func (c *conn) Write(p []byte) (int, error) {
	// The server has had our greeting, so the library's goes no further.
	if !c.greeted {
		if string(p) != plainGreeting {
			return 0, errors.New("this version of the HDFS library starts a connection in a way that is not known")
		}
		c.greeted = true
		return len(p), nil
	}
	if c.layer == nil {
		return c.Conn.Write(p)
	}

	token, err := c.layer.Wrap(p)
	if err != nil {
		return 0, err
	}
	if _, err := c.Conn.Write(message{state: stateWrap, token: token}.encode()); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (c *conn) Read(p []byte) (int, error) {
	if c.layer == nil {
		return c.Conn.Read(p)
	}
	for len(c.unread) == 0 {
		wrapped, err := readMessage(c.Conn)
		if err != nil {
			return 0, err
		}
		c.unread, err = c.layer.Unwrap(wrapped.token)
		if err != nil {
			return 0, err
		}
	}

	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}
