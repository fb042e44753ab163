package hs2

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive"
)

// SASL's qualities of protection.
const (
	qopNone      = "auth"
	qopSigned    = "auth-int"
	qopEncrypted = "auth-conf"
)

// A message of the negotiation is a status byte, a length of four bytes, and a payload.
const (
	saslHeaderSize = 5
	maxSASLPayload = 1 << 20
)

var errWeakQOP = errors.New("the server offers less protection than saslQop asks for")

// A saslGuard lies beneath gohive's transport, which hides read errors, allocates whatever length a peer
// states, and accepts any level of protection.
type saslGuard struct {
	*thrift.StreamTransport
	in *bufio.Reader

	negotiating bool
	unread      int   // bytes of the present message of the negotiation
	err         error // why the negotiation broke off

	wantedQOP string // empty once the first call has been checked
}

func (g *saslGuard) Read(p []byte) (int, error) {
	if !g.negotiating {
		return g.in.Read(p)
	}
	if g.unread == 0 {
		g.unread, g.err = g.peekMessageSize()
		if g.err != nil {
			return 0, g.err
		}
	}

	n, err := g.in.Read(p)
	g.unread -= n
	g.err = err
	return n, err
}

func (g *saslGuard) peekMessageSize() (int, error) {
	header, err := g.in.Peek(saslHeaderSize)
	if err != nil {
		return 0, hungUpInHandshake(err)
	}
	status := header[0]
	length := binary.BigEndian.Uint32(header[1:])
	if status < gohive.OK || status > gohive.COMPLETE || length > maxSASLPayload {
		return 0, fmt.Errorf("the server's answer, %q, is not SASL", header)
	}
	return saslHeaderSize + int(length), nil
}

func (g *saslGuard) Write(p []byte) (int, error) {
	isFrameBody := len(p) > frameHeaderSize // gohive writes the header on its own
	if g.wantedQOP != "" && isFrameBody {
		if !isProtected(p, g.wantedQOP) {
			return 0, errWeakQOP
		}
		g.wantedQOP = ""
	}
	return g.StreamTransport.Write(p)
}

// isProtected looks at the first call's bytes, since gohive does not tell which protection was agreed on.
func isProtected(frame []byte, qop string) bool {
	switch qop {
	case qopSigned:
		const thriftVersion = "\x80\x01" // how a bare Thrift message starts
		return !bytes.HasPrefix(frame, []byte(thriftVersion))
	case qopEncrypted:
		return !bytes.Contains(frame, []byte("OpenSession"))
	}
	return true
}

func (g *saslGuard) Flush(ctx context.Context) error {
	err := g.StreamTransport.Flush(ctx)
	if err != nil && g.negotiating {
		g.err = hungUpInHandshake(err)
	}
	return err
}

func hungUpInHandshake(err error) error {
	return fmt.Errorf("the server hung up during the handshake: %w", err)
}
