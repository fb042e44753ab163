package hs2

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"
)

const (
	passwordMechanism = "PLAIN"
	kerberosMechanism = "GSSAPI"
)

// A message of the negotiation is one of these statuses, a length of four bytes, and a payload.
const (
	saslStart = iota + 1
	saslContinue
	saslBad
	saslError
	saslComplete

	saslHeaderSize = 5
	maxSASLPayload = 1 << 20
)

// A saslRefusal is the server's reason for ending a negotiation.
type saslRefusal string

func (r saslRefusal) Error() string { return string(r) }

func (r saslRefusal) lacks(mechanism string) bool {
	return strings.Contains(string(r), "Unsupported mechanism type "+mechanism)
}

// A negotiation is the exchange with which a connection starts.
type negotiation struct {
	out *thrift.StreamTransport
	in  *bufio.Reader
}

// negotiateSASL logs in, and returns the transport for the calls that follow.
func (s *server) negotiateSASL(ctx context.Context, conn net.Conn) (thrift.TTransport, error) {
	n := &negotiation{out: thrift.NewStreamTransportW(conn), in: bufio.NewReader(conn)}
	if s.principal != "" {
		return s.logInByKerberos(ctx, n)
	}
	return s.logInByPassword(ctx, n)
}

func (s *server) logInByPassword(ctx context.Context, n *negotiation) (thrift.TTransport, error) {
	n.queue(saslStart, []byte(passwordMechanism))
	_, err := n.exchange(ctx, []byte("\x00"+s.User+"\x00"+s.Password), saslComplete)

	refusal, refused := errors.AsType[saslRefusal](err)
	switch {
	case refused && refusal.lacks(passwordMechanism):
		return nil, errNeedsKerberos
	case refused:
		return nil, fmt.Errorf("%w of user %q: %w", errLogin, s.User, refusal)
	case err != nil:
		return nil, err
	}
	return &plainFrames{TTransport: n.out, in: n.in}, nil
}

// queue adds a message to those that the next exchange sends. A failure shows there.
func (n *negotiation) queue(status byte, payload []byte) {
	header := binary.BigEndian.AppendUint32([]byte{status}, uint32(len(payload)))
	_, _ = n.out.Write(append(header, payload...))
}

// exchange sends a payload, and returns that of the answer, which must have the status wanted.
func (n *negotiation) exchange(ctx context.Context, payload []byte, wanted byte) ([]byte, error) {
	n.queue(saslContinue, payload)
	if err := n.out.Flush(ctx); err != nil {
		return nil, hungUpInHandshake(err)
	}

	status, answer, err := readSASLMessage(n.in)
	switch {
	case err != nil:
		return nil, err
	case status == saslBad || status == saslError:
		return nil, saslRefusal(answer)
	case status != wanted:
		return nil, errors.New("the server did not keep to the steps of the handshake")
	}
	return answer, nil
}

func readSASLMessage(in io.Reader) (status byte, payload []byte, err error) {
	header := make([]byte, saslHeaderSize)
	if _, err := io.ReadFull(in, header); err != nil {
		return 0, nil, hungUpInHandshake(err)
	}
	status = header[0]
	length := binary.BigEndian.Uint32(header[1:])
	if status < saslContinue || status > saslComplete || length > maxSASLPayload {
		return 0, nil, fmt.Errorf("the server's answer, %q, is not SASL", header)
	}

	payload = make([]byte, length)
	if _, err := io.ReadFull(in, payload); err != nil {
		return 0, nil, hungUpInHandshake(err)
	}
	return status, payload, nil
}

func hungUpInHandshake(err error) error {
	return fmt.Errorf("the server hung up during the handshake: %w", err)
}
