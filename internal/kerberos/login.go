package kerberos

import (
	"context"
	"fmt"
)

// A Login is one user's standing in a realm. It is safe for concurrent use, and needs no closing.
type Login struct {
	mechanism mechanism
}

// A mechanism is Kerberos itself: ours, or the system's.
type mechanism interface {
	name(ctx context.Context) (string, error)
	start(ctx context.Context, service Principal) (secured securityContext, token []byte, err error)
}

// A securityContext is what a client shares with one server, as in GSSAPI.
type securityContext interface {
	// verify checks the server's reply to the first token. It comes before wrap and unwrap.
	verify(reply []byte) error
	wrap(message []byte, encrypt bool) (token []byte, err error)
	unwrap(token []byte) (message []byte, wasEncrypted bool, err error)
}

// NewLogin returns a login that reads nothing until it is first used.
// Without a keytab it uses the ticket cache, and then the client keytab, that the environment and krb5.conf name.
// Without a principal it is the cache's user, or the first in the keytab.
func NewLogin(principal, keytab string) *Login {
	if system := systemMechanism(principal); system != nil && keytab == "" {
		return &Login{mechanism: system}
	}
	return &Login{mechanism: newClient(principal, keytab)}
}

// Name returns the user's principal, with its realm.
func (l *Login) Name(ctx context.Context) (string, error) {
	name, err := l.mechanism.name(ctx)
	if err != nil {
		return "", fmt.Errorf("logging in by Kerberos: %w", err)
	}
	return name, nil
}

// Start gets a ticket for a service, unless it has one that is still good.
func (l *Login) Start(ctx context.Context, service Principal) (*Handshake, error) {
	secured, token, err := l.mechanism.start(ctx, service)
	if err != nil {
		return nil, fmt.Errorf("logging in by Kerberos: %w", err)
	}
	return &Handshake{Token: token, service: service, secured: secured}, nil
}
