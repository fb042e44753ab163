package hs2

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"

	"github.com/apache/thrift/lib/go/thrift"
)

// plainFrames is the transport after a SASL PLAIN login: each message is a length and that many bytes.
// Unlike gohive's and Thrift's own, it does not hold a whole reply in memory.
type plainFrames struct {
	thrift.TTransport // the connection, for writing
	in                *bufio.Reader
	unread            int    // bytes of the present frame
	request           []byte // since the last Flush
}

const frameHeaderSize = 4

func (f *plainFrames) Read(p []byte) (int, error) {
	for f.unread == 0 {
		var header [frameHeaderSize]byte
		if _, err := io.ReadFull(f.in, header[:]); err != nil {
			return 0, err
		}
		f.unread = int(binary.BigEndian.Uint32(header[:]) & (1<<31 - 1)) // Java's int is signed
	}
	n, err := f.in.Read(p[:min(len(p), f.unread)])
	f.unread -= n
	return n, err
}

func (f *plainFrames) Write(p []byte) (int, error) {
	f.request = append(f.request, p...)
	return len(p), nil
}

func (f *plainFrames) Flush(ctx context.Context) error {
	frame := binary.BigEndian.AppendUint32(nil, uint32(len(f.request)))
	frame = append(frame, f.request...)
	f.request = f.request[:0]
	if _, err := f.TTransport.Write(frame); err != nil {
		return err
	}
	return f.TTransport.Flush(ctx)
}
