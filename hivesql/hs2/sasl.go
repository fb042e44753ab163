package hs2

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive"
)

const (
	passwordMechanism = "PLAIN"
	kerberosMechanism = "GSSAPI"
)

// negotiateSASL logs in, and returns the transport for the calls that follow.
func (s *server) negotiateSASL(ctx context.Context, conn net.Conn) (thrift.TTransport, error) {
	mechanism := passwordMechanism
	host := s.host()
	config := map[string]string{"username": s.User, "password": s.Password}
	if s.principal != "" {
		mechanism = kerberosMechanism
		config["service"], host = s.servicePrincipal(ctx)
	}

	guard := &saslGuard{StreamTransport: thrift.NewStreamTransportW(conn), in: bufio.NewReader(conn), negotiating: true}
	transport, err := gohive.NewTSaslTransport(guard, host, mechanism, config, maxReply)
	if err == nil {
		err = transport.Open()
	}
	if guard.err != nil {
		return nil, guard.err
	}
	if err != nil {
		return nil, s.explainSASLFailure(err)
	}
	guard.negotiating = false

	if mechanism == passwordMechanism {
		return &plainFrames{TTransport: guard.StreamTransport, in: guard.in}, nil
	}
	guard.wantedQOP = s.qop
	return transport, nil
}

func (s *server) explainSASLFailure(err error) error {
	const unsupported = "Unsupported mechanism type "
	switch {
	case strings.Contains(err.Error(), unsupported+passwordMechanism):
		return errNeedsKerberos
	case strings.Contains(err.Error(), unsupported+kerberosMechanism):
		return fmt.Errorf("%w: it does not use Kerberos, so leave out principal", errLogin)
	case s.principal != "":
		return kerberosFailed(err)
	}
	return fmt.Errorf("%w of user %q: %w", errLogin, s.User, err)
}

func kerberosFailed(err error) error {
	return fmt.Errorf("%w by Kerberos (has kinit been run?): %w", errLogin, err)
}

// servicePrincipal splits service/host@REALM at the slash, and fills in _HOST as Beeline does.
func (s *server) servicePrincipal(ctx context.Context) (service, hostAndRealm string) {
	const placeholder = "_HOST"
	service, hostAndRealm, _ = strings.Cut(s.principal, "/")

	host := s.host()
	if !s.exactHost && strings.Contains(hostAndRealm, placeholder) {
		host = canonicalName(ctx, host)
	}
	return service, strings.Replace(hostAndRealm, placeholder, strings.ToLower(host), 1)
}

// canonicalName returns the name of a host's address, or the host itself if DNS has none.
func canonicalName(ctx context.Context, host string) string {
	addresses, _ := net.DefaultResolver.LookupHost(ctx, host)
	if len(addresses) == 0 {
		return host
	}
	names, _ := net.DefaultResolver.LookupAddr(ctx, addresses[0])
	if len(names) == 0 {
		return host
	}
	return strings.TrimSuffix(names[0], ".")
}
