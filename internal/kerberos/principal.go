package kerberos

import (
	"context"
	"net"
	"strings"

	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/types"
)

// anyHost stands in a server's principal for the name of the host that it runs on, as in Hadoop.
const anyHost = "_HOST"

// A Principal is the name of a user or a service.
type Principal struct {
	Name  string // such as etl, or hive/node1.example.com
	Realm string // may be empty, for the one that krb5.conf implies
}

// ParsePrincipal reads name@REALM, or a name alone.
func ParsePrincipal(text string) Principal {
	at := strings.LastIndex(text, "@")
	if at < 0 {
		return Principal{Name: text}
	}
	return Principal{Name: text[:at], Realm: text[at+1:]}
}

func (p Principal) String() string {
	if p.Realm == "" {
		return p.Name
	}
	return p.Name + "@" + p.Realm
}

// Primary returns the name up to its slash.
func (p Principal) Primary() string {
	primary, _, _ := strings.Cut(p.Name, "/")
	return primary
}

// instance returns the name after its slash: a service's host, or the realm that a ticket-granting ticket is for.
func (p Principal) instance() string {
	_, instance, _ := strings.Cut(p.Name, "/")
	return instance
}

// NeedsHost reports whether the name has _HOST in it.
func (p Principal) NeedsHost() bool { return strings.Contains(p.Name, anyHost) }

// OnHost fills in _HOST.
func (p Principal) OnHost(host string) Principal {
	p.Name = strings.Replace(p.Name, anyHost, strings.ToLower(host), 1)
	return p
}

// CanonicalHost returns the name of a host's address, or the host itself if DNS has none.
func CanonicalHost(ctx context.Context, host string) string {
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

// ticketGranter is the primary name of the KDC's own service, which gives tickets for the others.
const ticketGranter = "krbtgt"

// granterOf names the service that gives a realm's tickets, as the issuing realm knows it.
func granterOf(realm, issuer string) Principal {
	return Principal{Name: ticketGranter + "/" + realm, Realm: issuer}
}

func (p Principal) wireName() types.PrincipalName {
	if p.Primary() == ticketGranter {
		return types.NewPrincipalName(nametype.KRB_NT_SRV_INST, p.Name)
	}
	return types.NewPrincipalName(nametype.KRB_NT_PRINCIPAL, p.Name)
}

// satisfies reports whether p is the principal wanted, whose name or realm may be left open.
func (p Principal) satisfies(wanted Principal) bool {
	sameName := wanted.Name == "" || wanted.Name == p.Name
	sameRealm := wanted.Realm == "" || wanted.Realm == p.Realm
	return sameName && sameRealm
}
