package hs2

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/apache/thrift/lib/go/thrift"
)

const (
	chunkSize = 64 << 10
	// maxList guards the generated code, which allocates whatever length a list or a map states.
	maxList = 1 << 20
)

// A chunkReader reads its transport into strings, so that many values can share one allocation.
type chunkReader struct {
	thrift.TTransport
	buffer     []byte
	unread     string // the rest of the last chunk
	replyBytes int    // read since the present reply began
}

func (c *chunkReader) Read(p []byte) (int, error) {
	if c.unread == "" {
		if c.buffer == nil {
			c.buffer = make([]byte, chunkSize)
		}
		n, err := io.ReadAtLeast(c.TTransport, c.buffer, 1)
		if err != nil {
			return 0, err
		}
		c.unread = string(c.buffer[:n])
		c.replyBytes += n
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

// RemainingBytes hides the transport's count. That leaves out what we read ahead, so Thrift would refuse a good list.
func (*chunkReader) RemainingBytes() uint64 { return thrift.UnknownRemainingBytes }

// replyProtocol is Thrift's binary protocol, made to take the values of a result straight from their chunk.
type replyProtocol struct {
	*thrift.TBinaryProtocol
	in *chunkReader
}

func (p *replyProtocol) ReadMessageBegin(ctx context.Context) (string, thrift.TMessageType, int32, error) {
	p.in.replyBytes = 0
	return p.TBinaryProtocol.ReadMessageBegin(ctx)
}

func (p *replyProtocol) ReadString(ctx context.Context) (string, error) {
	const lengthSize = 4
	chunk := p.in.unread
	// In a huge reply nothing shares a chunk, since each short value would keep a whole one in memory.
	if len(chunk) >= lengthSize && p.in.replyBytes < maxReplyInMemory {
		end := lengthSize + uint64(binary.BigEndian.Uint32([]byte(chunk[:lengthSize])))
		if end <= uint64(len(chunk)) {
			p.in.unread = chunk[end:]
			return chunk[lengthSize:end], nil
		}
	}
	value, err := p.ReadBinary(ctx)
	return string(value), err
}

// ReadBinary returns a ticket in place of a value that goes to the call's spill.
func (p *replyProtocol) ReadBinary(ctx context.Context) ([]byte, error) {
	stated, err := p.ReadI32(ctx)
	if err != nil {
		return nil, err
	}
	length := int(stated)
	if length < 0 || length > maxReply {
		return nil, fmt.Errorf("the reply claims a value of %d bytes", length)
	}

	if length >= minSpilledValue && p.in.replyBytes+length > maxReplyInMemory {
		if overflow := spillOf(ctx); overflow != nil {
			ticket, err := overflow.store(p.in, int64(length))
			return []byte(ticket), err
		}
		if length > maxReplyInMemory {
			return nil, fmt.Errorf("the reply claims a text of %d bytes, outside any result", length)
		}
	}
	value := make([]byte, length)
	_, err = io.ReadFull(p.in, value)
	return value, err
}

func (p *replyProtocol) ReadI64(ctx context.Context) (int64, error) {
	const size = 8
	chunk := p.in.unread
	if len(chunk) < size {
		return p.TBinaryProtocol.ReadI64(ctx)
	}
	p.in.unread = chunk[size:]
	return int64(binary.BigEndian.Uint64([]byte(chunk[:size]))), nil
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
