package hs2

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive/hiveserver"
)

const (
	maxReply  = 1 << 30
	maxList   = 1 << 20 // the generated code allocates whatever length a list states
	chunkSize = 64 << 10
)

// A link carries calls to one server. It is safe for concurrent use, and a call ends when its context does.
type link interface {
	thrift.TClient
	close()
}

// api makes a client for one call, since the generated one is not safe to share.
func api(l link) *hiveserver.TCLIServiceClient { return hiveserver.NewTCLIServiceClient(l) }

func withReplyTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("no reply within %v", limit))
}

func newClient(t thrift.TTransport) *thrift.TStandardClient {
	config := &thrift.TConfiguration{MaxMessageSize: maxReply, TBinaryStrictRead: new(true)}
	in := &chunks{TTransport: t}
	return thrift.NewTStandardClient(
		&replyProtocol{thrift.NewTBinaryProtocolConf(in, config), in}, thrift.NewTBinaryProtocolConf(t, config))
}

// chunks reads its transport into strings, so that many values can share one allocation.
type chunks struct {
	thrift.TTransport
	buffer []byte
	unread string
}

func (c *chunks) Read(p []byte) (int, error) {
	if c.unread == "" {
		if c.buffer == nil {
			c.buffer = make([]byte, chunkSize)
		}
		n, err := io.ReadAtLeast(c.TTransport, c.buffer, 1)
		if err != nil {
			return 0, err
		}
		c.unread = string(c.buffer[:n])
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

// RemainingBytes hides the transport's count, which leaves out what we read ahead, so Thrift would refuse a good list.
func (*chunks) RemainingBytes() uint64 { return thrift.UnknownRemainingBytes }

// replyProtocol reads the values of a result straight from the chunk that holds them.
type replyProtocol struct {
	*thrift.TBinaryProtocol
	in *chunks
}

func (p *replyProtocol) ReadString(ctx context.Context) (string, error) {
	if s := p.in.unread; len(s) >= 4 {
		if n := uint64(binary.BigEndian.Uint32([]byte(s[:4]))) + 4; n <= uint64(len(s)) {
			p.in.unread = s[n:]
			return s[4:n], nil
		}
	}
	return p.TBinaryProtocol.ReadString(ctx)
}

func (p *replyProtocol) ReadI64(ctx context.Context) (int64, error) {
	if s := p.in.unread; len(s) >= 8 {
		p.in.unread = s[8:]
		return int64(binary.BigEndian.Uint64([]byte(s[:8]))), nil
	}
	return p.TBinaryProtocol.ReadI64(ctx)
}

func (p *replyProtocol) ReadDouble(ctx context.Context) (float64, error) {
	bits, err := p.ReadI64(ctx)
	return math.Float64frombits(uint64(bits)), err
}

func (p *replyProtocol) ReadListBegin(ctx context.Context) (thrift.TType, int, error) {
	kind, size, err := p.TBinaryProtocol.ReadListBegin(ctx)
	if size > maxList {
		return 0, 0, fmt.Errorf("the reply claims a list of %d items", size)
	}
	return kind, size, err
}

func (p *replyProtocol) ReadMapBegin(ctx context.Context) (thrift.TType, thrift.TType, int, error) {
	key, value, size, err := p.TBinaryProtocol.ReadMapBegin(ctx)
	if size > maxList {
		return 0, 0, 0, fmt.Errorf("the reply claims a map of %d items", size)
	}
	return key, value, size, err
}
