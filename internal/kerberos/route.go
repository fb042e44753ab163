package kerberos

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"

	"github.com/jcmturner/gokrb5/v8/iana/errorcode"
	"github.com/jcmturner/gokrb5/v8/messages"
)

const (
	maxDatagram = 64 << 10
	// maxAnswer is far above any ticket, and far below the length that another protocol's first bytes would claim.
	maxAnswer = 1 << 20
)

// A route is one way to reach one KDC.
type route struct {
	network string
	address string
}

func (r route) ask(ctx context.Context, request []byte) ([]byte, error) {
	conn, err := new(net.Dialer).DialContext(ctx, r.network, r.address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()

	// Closing the socket is what interrupts a read.
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stop()

	if r.network == "udp" {
		return askByDatagram(conn, request)
	}
	return askByStream(conn, request)
}

func askByStream(conn net.Conn, request []byte) ([]byte, error) {
	framed := binary.BigEndian.AppendUint32(nil, uint32(len(request)))
	if _, err := conn.Write(append(framed, request...)); err != nil {
		return nil, err
	}

	var length uint32
	if err := binary.Read(conn, binary.BigEndian, &length); err != nil {
		return nil, hungUp(err)
	}
	if length > maxAnswer {
		return nil, errors.New("what listens there is not a KDC")
	}
	answer := make([]byte, length)
	if _, err := io.ReadFull(conn, answer); err != nil {
		return nil, hungUp(err)
	}
	return answer, nil
}

// hungUp does not wrap err, since an io.EOF must never pass for the end of a result.
func hungUp(err error) error { return errors.New("it hung up: " + err.Error()) }

func askByDatagram(conn net.Conn, request []byte) ([]byte, error) {
	if _, err := conn.Write(request); err != nil {
		return nil, err
	}
	answer := make([]byte, maxDatagram)
	n, err := conn.Read(answer)
	if err != nil {
		return nil, err
	}
	answer = answer[:n]

	// This answer must not win over a slower one by TCP.
	var refusal messages.KRBError
	if refusal.Unmarshal(answer) == nil && refusal.ErrorCode == errorcode.KRB_ERR_RESPONSE_TOO_BIG {
		return nil, errors.New("the ticket is too large for UDP")
	}
	return answer, nil
}
