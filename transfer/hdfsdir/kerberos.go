package hdfsdir

import (
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"github.com/hivebridge/hivebridge/internal/kerberos"
	"github.com/hivebridge/hivebridge/transfer/hdfsdir/internal/rpcsasl"
)

// security is how a client logs in to the NameNodes of a cluster with Kerberos.
type security struct {
	login    *kerberos.Login
	nameNode kerberos.Principal // from the settings, which may have none
	accepted kerberos.Protection
}

func settingsNeedKerberos(conf hadoopconf.HadoopConf) bool {
	return strings.EqualFold(conf["hadoop.security.authentication"], "kerberos")
}

// useKerberos makes the client act as the user who logs in.
func (c *Client) useKerberos(ctx context.Context, conf hadoopconf.HadoopConf, opts *Options) error {
	least, err := weakestProtection(conf, "hadoop.rpc.protection")
	if err != nil {
		return err
	}
	login := kerberos.NewLogin(opts.KerberosPrincipal, opts.KerberosKeytab)
	user, err := login.Name(ctx)
	if err != nil {
		return err
	}

	c.security = &security{
		login:    login,
		nameNode: kerberos.ParsePrincipal(conf["dfs.namenode.kerberos.principal"]),
		accepted: protections[least].OrStronger(),
	}
	c.options.User = user // any other name would ask the NameNode to let us act for that user
	c.shortName = kerberos.ParsePrincipal(user).Primary()
	return nil
}

// logIn returns the connection to use in place of conn.
func (s *security) logIn(ctx context.Context, conn net.Conn, address string) (net.Conn, error) {
	negotiation, err := rpcsasl.Start(conn)
	if err != nil {
		return nil, err
	}
	if s.nameNode.Name == "" && !isServiceName(negotiation.Service) {
		return nil, fmt.Errorf("the NameNode calls its service %.80q: set dfs.namenode.kerberos.principal",
			negotiation.Service)
	}
	handshake, err := s.login.Start(ctx, s.principalAt(ctx, address, negotiation))
	if err != nil {
		return nil, err
	}

	secured, err := negotiation.LogIn(handshake, s.accepted)
	if errors.Is(err, kerberos.ErrWeakProtection) {
		return nil, fmt.Errorf("%w by hadoop.rpc.protection", err)
	}
	return secured, err
}

var plainName = regexp.MustCompile(`^[\w.-]+$`)

// isServiceName refuses a claim that would make the principal name another host, or the KDC.
func isServiceName(claim string) bool {
	return plainName.MatchString(claim) && claim != "krbtgt" && !strings.Contains(claim, "_HOST")
}

// principalAt says who the NameNode must prove to be. Its own claim can choose the service, but never another host.
func (s *security) principalAt(ctx context.Context, address string, claim *rpcsasl.Negotiation) kerberos.Principal {
	principal := s.nameNode
	if principal.Name == "" {
		principal.Name = claim.Service + "/_HOST"
	}

	host, _, _ := net.SplitHostPort(address) // it has been dialled, so it is well formed
	if principal.NeedsHost() && !strings.EqualFold(host, claim.Host) {
		host = kerberos.CanonicalHost(ctx, host)
	}
	return principal.OnHost(host)
}

// offersKerberos asks the NameNodes, since one that refuses a client without Kerberos gives no reason that we can read.
func (c *Client) offersKerberos(ctx context.Context) bool {
	return slices.ContainsFunc(c.options.Addresses, func(address string) bool {
		// Each has its own limit, so that a silent one does not hide the next.
		ctx, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		conn, err := dial(ctx, "tcp", address)
		if err != nil {
			return false
		}
		defer conn.Close()

		_, err = rpcsasl.Start(conn)
		return err == nil
	})
}
