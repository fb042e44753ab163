package hs2

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/beltran/gohive/hiveserver"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/deadline"
	"github.com/hivebridge/hivebridge/internal/retry"
)

// Options adds to what the URL says, and wins over it. Nil is fine.
type Options struct {
	// User defaults to "anonymous", as in Beeline.
	User, Password string
	// TLS turns TLS on, with this configuration.
	TLS *tls.Config
	// ConnectTimeout limits the wait for each server's first reply. The default is 10 seconds.
	ConnectTimeout time.Duration
	// ReplyTimeout limits the wait for each later reply, not the length of a query. The default is 30 minutes.
	ReplyTimeout time.Duration
	// OnLog gets the lines of the server's log while a statement runs, on the goroutine that runs it.
	OnLog func(line string)
	// Logger hears of retries, and of a session that is given up.
	Logger *slog.Logger
}

// Version 6 is the oldest with results in columns. Later ones add nothing that we use, and old servers refuse them.
const protocolVersion = hiveserver.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V6

// errLogin stops the search for a server: trying a wrong password on each one could lock the account.
var errLogin = errors.New("the server refused the login")

// Open starts a session on the server that a jdbc:hive2:// URL names. The context limits only the opening.
func Open(ctx context.Context, url string, opts *Options) (*Session, error) {
	t, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	if err := t.apply(cmp.Or(opts, &Options{})); err != nil {
		return nil, err
	}

	policy := retry.Policy{
		Retryable: func(err error) bool { return !errors.Is(err, errLogin) },
		Attempts:  t.attempts,
		Pause:     time.Second,
		Logger:    t.Logger,
	}
	var s *Session
	err = policy.Do(ctx, func() (err error) {
		s, err = t.openAny(ctx)
		return err
	})
	if err != nil {
		return nil, cmp.Or(deadline.Err(ctx), err)
	}
	return s.use(ctx, t.database)
}

func (t *target) apply(o *Options) (err error) {
	t.Options = Options{
		User:           cmp.Or(o.User, t.User, "anonymous"),
		Password:       cmp.Or(o.Password, t.Password, "anonymous"), // SASL PLAIN refuses an empty one
		ConnectTimeout: cmp.Or(o.ConnectTimeout, 10*time.Second),
		ReplyTimeout:   cmp.Or(o.ReplyTimeout, t.ReplyTimeout, 30*time.Minute),
		OnLog:          o.OnLog,
		Logger:         cmp.Or(o.Logger, slog.New(slog.DiscardHandler)),
	}
	t.TLS, err = t.tlsConfig(o.TLS)
	return err
}

func (t *target) openAny(ctx context.Context) (*Session, error) {
	servers, failures := t.servers(ctx)
	for _, server := range servers {
		s, err := server.open(ctx)
		if err == nil {
			return s, nil
		}
		failures = errors.Join(failures, fmt.Errorf("connecting to Hive at %s: %w", server.address, err))
		if errors.Is(err, errLogin) {
			break
		}
	}
	return nil, failures
}

// A server is one HiveServer2, with what discovery added to the target.
type server struct {
	target
	address string
}

func (v *server) open(ctx context.Context) (*Session, error) {
	first, cancel := context.WithTimeoutCause(ctx, v.ConnectTimeout, fmt.Errorf("no reply within %v", v.ConnectTimeout))
	defer cancel()
	l, err := v.dial(first)
	if err != nil {
		return nil, err
	}
	request := &hiveserver.TOpenSessionReq{ClientProtocol: protocolVersion, Username: &v.User, Configuration: v.settings}
	if v.noSASL {
		request.Password = &v.Password
	}
	if v.noSASL || v.http { // no handshake has shown that this is Hive
		ctx = first
	}
	reply, err := api(l).OpenSession(ctx, request)
	if err != nil {
		err = v.withHint(err)
	} else if err = statusError(reply.Status); err == nil && (reply.SessionHandle == nil || reply.ServerProtocolVersion < protocolVersion) {
		err = errors.New("the server gave no session, or is older than Hive 0.13")
	}
	if err != nil {
		l.close()
		return nil, err
	}
	return newSession(v, l, reply.SessionHandle), nil
}

func (v *server) dial(ctx context.Context) (link, error) {
	if v.principal != "" {
		if err := checkKerberos(); err != nil {
			return nil, err
		}
	}
	if v.http {
		return v.dialHTTP(), nil
	}
	l, err := v.dialBinary(ctx)
	return l, err
}

// withHint explains a failure that is all that a server shows of a wrong port, transport or mode.
func (v *server) withHint(err error) error {
	if _, answered := errors.AsType[*httpError](err); answered || errors.Is(err, errLogin) || errors.Is(err, errWeakQOP) {
		return err
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return fmt.Errorf("%w (name your CA with sslCA=/path/ca.pem)", err)
	}
	toggle := func(on bool, option string) string {
		if on {
			return "without " + option
		}
		return "with " + option
	}
	return fmt.Errorf("%w (check the port, or try %s, %s or %s)", err,
		toggle(v.TLS != nil, "ssl=true"), toggle(v.http, "transportMode=http"), toggle(v.noSASL, "auth=noSasl"))
}

// use names the database in a statement, because some servers ignore a missing one in OpenSession.
func (s *Session) use(ctx context.Context, database string) (*Session, error) {
	if database == "" || database == "default" {
		return s, nil
	}
	name, err := hivesql.QuoteTable(database)
	if err == nil {
		err = s.Exec(ctx, "USE "+name)
	}
	if err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}
