// Package rpcsasl logs in to a NameNode by Kerberos, and protects the calls that follow.
//
// It lies beneath the HDFS library, which takes the connection for one without security. The library's own
// Kerberos takes no context, and neither signs nor encrypts its requests.
package rpcsasl

import (
	"errors"
	"net"

	"github.com/hivebridge/hivebridge/internal/kerberos"
)

// A connection starts with Hadoop's mark, the version 9, a class of service, and the way to log in.
const (
	saslGreeting  = "hrpc\x09\x00\xdf"
	plainGreeting = "hrpc\x09\x00\x00"
)

// ErrNoKerberos means that the NameNode does not offer Kerberos.
var ErrNoKerberos = errors.New("the NameNode does not use Kerberos")

// A Negotiation is a connection whose server has offered Kerberos.
type Negotiation struct {
	// Service and Host are the principal that the server claims to be. Nothing has proved that yet.
	Service, Host string

	conn   net.Conn
	method []byte // the server's offer, which the client repeats
}

// Start asks a server how to log in.
func Start(conn net.Conn) (*Negotiation, error) {
	if _, err := conn.Write(append([]byte(saslGreeting), message{state: stateNegotiate}.encode()...)); err != nil {
		return nil, err
	}
	offer, err := readMessage(conn)
	if err != nil {
		return nil, err
	}

	for _, encoded := range offer.methods {
		method, err := parseFields(encoded)
		if err != nil {
			return nil, err
		}
		if string(method.first(methodName)) == "KERBEROS" {
			return &Negotiation{
				Service: string(method.first(methodService)),
				Host:    string(method.first(methodHost)),
				conn:    conn,
				method:  encoded,
			}, nil
		}
	}
	return nil, ErrNoKerberos
}

// LogIn returns the connection to give to the HDFS library.
func (n *Negotiation) LogIn(handshake *kerberos.Handshake, accepted kerberos.Protection) (net.Conn, error) {
	layer, err := n.shakeHands(handshake, accepted)
	if reason, refused := errors.AsType[refusal](err); refused {
		return nil, handshake.Refused(string(reason))
	}
	if err != nil {
		return nil, err
	}
	return &conn{Conn: n.conn, layer: layer}, nil
}

func (n *Negotiation) shakeHands(h *kerberos.Handshake, accepted kerberos.Protection) (*kerberos.Layer, error) {
	proof, err := n.exchange(message{state: stateInitiate, token: h.Token, methods: [][]byte{n.method}}, stateChallenge)
	if err != nil {
		return nil, err
	}
	if err := h.Verify(proof); err != nil {
		return nil, err
	}

	offer, err := n.exchange(message{state: stateResponse}, stateChallenge)
	if err != nil {
		return nil, err
	}
	choice, layer, err := h.Choose(offer, accepted)
	if err != nil {
		return nil, err
	}

	_, err = n.exchange(message{state: stateResponse, token: choice}, stateSuccess)
	return layer, err
}

// exchange sends a message, and returns the token of the answer, which must have the state wanted.
func (n *Negotiation) exchange(request message, wanted uint64) ([]byte, error) {
	if _, err := n.conn.Write(request.encode()); err != nil {
		return nil, err
	}
	answer, err := readMessage(n.conn)
	if err != nil {
		return nil, err
	}
	if answer.state != wanted {
		return nil, errors.New("the NameNode did not keep to the steps of the handshake")
	}
	return answer.token, nil
}
