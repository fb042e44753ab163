package hs2

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"

	"github.com/beltran/gohive/hiveserver"

	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/kerberos"
)

// Version 6 is the oldest with results in columns. Later ones add nothing that we use, and old servers refuse them.
const protocolVersion = hiveserver.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V6

// A server is one HiveServer2, with what discovery added to the target.
type server struct {
	target
	address string
}

func (s *server) host() string {
	host, _, _ := net.SplitHostPort(s.address) // every address has matched hostPort
	return host
}

func (s *server) open(ctx context.Context) (*Session, error) {
	connectCtx, cancel := withReplyTimeout(ctx, s.ConnectTimeout)
	defer cancel()
	link, err := s.dial(connectCtx)
	if err != nil {
		return nil, err
	}

	if s.noSASL || s.http {
		// No handshake has shown that this is Hive, so the first reply is still to come.
		ctx = connectCtx
	}
	handle, err := s.openSession(ctx, link)
	if err != nil {
		link.close()
		return nil, err
	}
	return newSession(s, link, handle), nil
}

func (s *server) dial(ctx context.Context) (link, error) {
	if s.usesJWT && !s.http {
		return nil, errkind.Errorf(errLogin, "a JWT can only be sent over HTTP: add ;transportMode=http")
	}
	hasSASLLayer := s.principal != "" && !s.http && !s.noSASL
	if s.leastProtection > kerberos.Authentication && !hasSASLLayer && s.TLS == nil {
		return nil, errkind.Errorf(errLogin, "saslQop asks for protection, which needs either a principal "+
			"and the binary transport, or ssl=true: add one of them, or leave saslQop out")
	}
	if s.http {
		return s.dialHTTP(), nil
	}
	return s.dialBinary(ctx)
}

func (s *server) openSession(ctx context.Context, link link) (*hiveserver.TSessionHandle, error) {
	request := &hiveserver.TOpenSessionReq{
		ClientProtocol: protocolVersion,
		Username:       &s.User,
		Configuration:  s.settings,
	}
	if s.noSASL {
		request.Password = &s.Password
	}

	reply, err := api(link).OpenSession(ctx, request)
	if err != nil {
		return nil, s.withHint(err)
	}
	if err := statusError(reply.Status); err != nil {
		return nil, err
	}
	if reply.SessionHandle == nil || reply.ServerProtocolVersion < protocolVersion {
		return nil, errors.New("the server gave no session, or is older than Hive 0.13")
	}
	return reply.SessionHandle, nil
}

// withHint says what to try, since a wrong port, transport or mode shows only as silence or a lost connection.
func (s *server) withHint(err error) error {
	_, isHTTPStatus := errors.AsType[*httpError](err)
	if isHTTPStatus || errors.Is(err, errLogin) || errors.Is(err, errWeakQOP) || errors.Is(err, kerberos.ErrNoKDC) {
		return err // it already says what is wrong
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return fmt.Errorf("%w (name your CA with sslCA=/path/ca.pem)", err)
	}

	if s.namespace != "" && s.discovery == noDiscovery {
		return fmt.Errorf("%w (if this is ZooKeeper, add serviceDiscoveryMode=zooKeeper)", err)
	}

	opposite := func(isSet bool, option string) string {
		if isSet {
			return "without " + option
		}
		return "with " + option
	}
	return fmt.Errorf("%w (check the port, or try %s, %s or %s)", err,
		opposite(s.TLS != nil, "ssl=true"),
		opposite(s.http, "transportMode=http"),
		opposite(s.noSASL, "auth=noSasl"))
}
