package hs2

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/kerberos"
)

// startKerberos gets a ticket for the server. It fills in _HOST as Beeline does.
func (s *server) startKerberos(ctx context.Context) (*kerberos.Handshake, error) {
	service := kerberos.ParsePrincipal(s.principal)
	host := s.host()
	if service.NeedsHost() && !s.exactHost {
		host = kerberos.CanonicalHost(ctx, host)
	}

	handshake, err := s.login.Start(ctx, service.OnHost(host))
	if err != nil && !errors.Is(err, kerberos.ErrNoKDC) {
		return nil, errkind.Mark(errLogin, err)
	}
	return handshake, err
}

// logInByKerberos is SASL's mechanism GSSAPI.
func (s *server) logInByKerberos(ctx context.Context, n *negotiation) (thrift.TTransport, error) {
	handshake, err := s.startKerberos(ctx)
	if err != nil {
		return nil, err
	}
	layer, err := s.shakeHands(ctx, n, handshake)

	refusal, refused := errors.AsType[saslRefusal](err)
	switch {
	case refused && refusal.lacks(kerberosMechanism):
		return nil, fmt.Errorf("%w: it does not use Kerberos, so leave out principal", errLogin)
	case refused:
		return nil, errkind.Mark(errLogin, handshake.Refused(string(refusal)))
	case errors.Is(err, kerberos.ErrWeakProtection):
		return nil, errWeakQOP
	case err != nil:
		return nil, err
	}

	frames := &plainFrames{TTransport: n.out, in: n.in}
	if layer == nil {
		return frames, nil
	}
	return &protectedFrames{plainFrames: frames, layer: layer}, nil
}

var errWeakQOP = errors.New("the server offers less protection than saslQop asks for")

func (s *server) shakeHands(ctx context.Context, n *negotiation, h *kerberos.Handshake) (*kerberos.Layer, error) {
	n.queue(saslStart, []byte(kerberosMechanism))
	proof, err := n.exchange(ctx, h.Token, saslContinue)
	if err != nil {
		return nil, err
	}
	if err := h.Verify(proof); err != nil {
		return nil, errkind.Mark(errLogin, err)
	}

	offer, err := n.exchange(ctx, nil, saslContinue)
	if err != nil {
		return nil, err
	}
	choice, layer, err := h.Choose(offer, s.leastProtection.OrStronger())
	if err != nil {
		return nil, err
	}

	_, err = n.exchange(ctx, choice, saslComplete)
	return layer, err
}
