package kerberos

import (
	"errors"
	"fmt"
)

// Protection is a set of SASL's qualities of protection, with the bits that RFC 4752 gives them.
type Protection byte

// The qualities, from the weakest.
const (
	Authentication Protection = 1 << iota // only the login is protected
	Integrity                             // each message is signed
	Privacy                               // each message is encrypted

	AnyProtection = Authentication | Integrity | Privacy
)

// OrStronger returns the set of one quality and those above it.
func (p Protection) OrStronger() Protection { return AnyProtection &^ (p - 1) }

func (p Protection) strongest() Protection {
	for _, quality := range []Protection{Privacy, Integrity, Authentication} {
		if p&quality != 0 {
			return quality
		}
	}
	return 0
}

// ErrWeakProtection means that the server offers no quality that the client accepts.
var ErrWeakProtection = errors.New("the server offers less protection than is asked for")

// A Handshake proves a client and a server to each other.
//
// The client sends Token, and gives the server's reply to Verify. In SASL it then sends an empty message,
// and gives the server's offer to Choose.
type Handshake struct {
	Token []byte

	service  Principal
	secured  securityContext
	verified bool
}

// Verify checks that the reply comes from the service.
func (h *Handshake) Verify(reply []byte) error {
	if err := h.secured.verify(reply); err != nil {
		return fmt.Errorf("the server has not proved that it is %s: %w", h.service, err)
	}
	h.verified = true
	return nil
}

// Refused explains a server's refusal of Token. Java's servers put the reason only in their logs.
func (h *Handshake) Refused(answer string) error {
	return fmt.Errorf("the server refused a Kerberos ticket for %s (%s): "+
		"check that this is its principal, that its clock is right, and its log", h.service, answer)
}

// Choose takes the strongest protection that is both offered and accepted. It returns the answer to send.
func (h *Handshake) Choose(offer []byte, accepted Protection) (answer []byte, layer *Layer, err error) {
	const offerSize = 4 // the qualities, and three bytes for the size of the largest message
	if !h.verified {
		return nil, nil, fmt.Errorf("the server has not proved that it is %s", h.service)
	}
	offered, _, err := h.secured.unwrap(offer)
	if err != nil {
		return nil, nil, err
	}
	if len(offered) != offerSize {
		return nil, nil, errors.New("the server's offer of protection is not SASL")
	}

	chosen := (Protection(offered[0]) & accepted).strongest()
	choice := []byte{byte(chosen), 0xff, 0xff, 0xff}
	switch chosen {
	case 0:
		return nil, nil, ErrWeakProtection
	case Authentication:
		clear(choice[1:])
	default:
		layer = &Layer{secured: h.secured, encrypts: chosen == Privacy}
	}

	answer, err = h.secured.wrap(choice, false)
	return answer, layer, err
}

// A Layer protects the messages after a handshake. With [Authentication] there is none, and it is nil.
// Each direction takes one message at a time.
type Layer struct {
	secured  securityContext
	encrypts bool
}

// Wrap signs or encrypts the next message to the server.
func (l *Layer) Wrap(message []byte) ([]byte, error) { return l.secured.wrap(message, l.encrypts) }

// Unwrap checks the next message from the server.
func (l *Layer) Unwrap(token []byte) ([]byte, error) {
	message, wasEncrypted, err := l.secured.unwrap(token)
	if err != nil {
		return nil, err
	}
	if l.encrypts && !wasEncrypted {
		return nil, errors.New("a message from the server is not encrypted, as was agreed")
	}
	return message, nil
}
