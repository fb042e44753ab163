package hs2

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive"
)

var errWeakQOP = errors.New("the server offers less protection than saslQop asks for")

func (v *server) negotiate(ctx context.Context, conn net.Conn, host string) (thrift.TTransport, error) {
	mechanism, config := "PLAIN", map[string]string{"username": v.User, "password": v.Password}
	if v.principal != "" {
		mechanism = "GSSAPI"
		config["service"], host = v.servicePrincipal(ctx, host)
	}
	wire := &saslWire{StreamTransport: thrift.NewStreamTransportW(conn), in: bufio.NewReader(conn), negotiating: true}
	transport, err := gohive.NewTSaslTransport(wire, host, mechanism, config, maxReply)
	if err == nil {
		err = transport.Open()
	}
	switch {
	case wire.err != nil:
		return nil, wire.err
	case err != nil && strings.Contains(err.Error(), "Unsupported mechanism type PLAIN"):
		return nil, fmt.Errorf("%w: it wants Kerberos, so add ;principal=hive/_HOST@REALM", errLogin)
	case err != nil && strings.Contains(err.Error(), "Unsupported mechanism type GSSAPI"):
		return nil, fmt.Errorf("%w: it does not use Kerberos, so leave out principal", errLogin)
	case err != nil && mechanism == "GSSAPI":
		return nil, fmt.Errorf("%w by Kerberos (has kinit been run?): %w", errLogin, err)
	case err != nil:
		return nil, fmt.Errorf("%w of user %q: %w", errLogin, v.User, err)
	}
	wire.negotiating = false
	if mechanism == "PLAIN" {
		return &plainFrames{TTransport: wire.StreamTransport, in: wire.in}, nil
	}
	wire.qop = v.qop
	return transport, nil
}

// servicePrincipal splits service/host@REALM at the slash, and fills in _HOST as Beeline does.
func (v *server) servicePrincipal(ctx context.Context, host string) (service, rest string) {
	service, rest, _ = strings.Cut(v.principal, "/")
	if !v.exactHost && strings.Contains(rest, "_HOST") {
		if addresses, _ := net.DefaultResolver.LookupHost(ctx, host); len(addresses) > 0 {
			if names, _ := net.DefaultResolver.LookupAddr(ctx, addresses[0]); len(names) > 0 {
				host = strings.TrimSuffix(names[0], ".")
			}
		}
	}
	return service, strings.Replace(rest, "_HOST", strings.ToLower(host), 1)
}

// saslWire lies beneath gohive's transport, which hides read errors, allocates whatever length a peer
// states, and accepts any level of protection.
type saslWire struct {
	*thrift.StreamTransport
	in          *bufio.Reader
	negotiating bool
	left        int // bytes of the present negotiation message
	err         error
	qop         string // to be checked on the first call
}

func (w *saslWire) Read(p []byte) (int, error) {
	if w.negotiating && w.left == 0 {
		header, err := w.in.Peek(5)
		switch {
		case err != nil:
			w.err = fmt.Errorf("the server hung up during the handshake: %w", err)
		case header[0] < gohive.OK || header[0] > gohive.COMPLETE || binary.BigEndian.Uint32(header[1:]) > 1<<20:
			w.err = fmt.Errorf("the server's answer, %q, is not SASL", header)
		default:
			w.left = 5 + int(binary.BigEndian.Uint32(header[1:]))
		}
		if w.err != nil {
			return 0, w.err
		}
	}
	n, err := w.in.Read(p)
	if w.negotiating {
		w.left, w.err = w.left-n, err
	}
	return n, err
}

func (w *saslWire) Write(p []byte) (int, error) {
	if w.qop != "" && len(p) > 4 { // the frame itself, not its length
		unsigned := bytes.HasPrefix(p, []byte{0x80, 0x01}) // Thrift's own first bytes
		if w.qop == "auth-int" && unsigned || w.qop == "auth-conf" && bytes.Contains(p, []byte("OpenSession")) {
			return 0, errWeakQOP
		}
		w.qop = ""
	}
	return w.StreamTransport.Write(p)
}

func (w *saslWire) Flush(ctx context.Context) error {
	err := w.StreamTransport.Flush(ctx)
	if err != nil && w.negotiating {
		w.err = fmt.Errorf("the server hung up during the handshake: %w", err)
	}
	return err
}
