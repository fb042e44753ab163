package hs2

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivebridge/hivebridge/internal/kerberos"
)

// plainFrames is the transport after a SASL login: each message is a length and that many bytes.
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
		if err := f.nextFrame(); err != nil {
			return 0, err
		}
	}
	n, err := f.in.Read(p[:min(len(p), f.unread)])
	f.unread -= n
	return n, err
}

func (f *plainFrames) nextFrame() error {
	var header [frameHeaderSize]byte
	if _, err := io.ReadFull(f.in, header[:]); err != nil {
		return err
	}
	f.unread = int(binary.BigEndian.Uint32(header[:]) & (1<<31 - 1)) // Java's int is signed
	return nil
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

// protectedFrames signs or encrypts each frame. It holds a whole reply, since that can only be checked whole.
type protectedFrames struct {
	*plainFrames
	layer *kerberos.Layer
	reply []byte // what is left of the last one
}

func (f *protectedFrames) Read(p []byte) (int, error) {
	for len(f.reply) == 0 {
		token, err := f.readFrame()
		if err != nil {
			return 0, err
		}
		f.reply, err = f.layer.Unwrap(token)
		if err != nil {
			return 0, err
		}
	}

	n := copy(p, f.reply)
	f.reply = f.reply[n:]
	if len(f.reply) == 0 {
		f.reply = nil // an idle session need not keep its memory
	}
	return n, nil
}

func (f *protectedFrames) readFrame() ([]byte, error) {
	if err := f.nextFrame(); err != nil {
		return nil, err
	}
	if f.unread > maxReply {
		return nil, fmt.Errorf("the reply claims %d bytes", f.unread)
	}
	// The buffer grows with what arrives, not with what the header claims.
	var frame bytes.Buffer
	_, err := io.CopyN(&frame, f.plainFrames, int64(f.unread))
	return frame.Bytes(), err
}

func (f *protectedFrames) Flush(ctx context.Context) error {
	var err error
	f.request, err = f.layer.Wrap(f.request)
	if err != nil {
		return err
	}
	return f.plainFrames.Flush(ctx)
}
