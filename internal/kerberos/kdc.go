package kerberos

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jcmturner/gokrb5/v8/iana/errorcode"
	"github.com/jcmturner/gokrb5/v8/messages"

	"github.com/hivebridge/hivebridge/internal/errkind"
)

const (
	defaultKDCPort = "88"
	// headStart is how long a KDC may be silent before the next is asked too.
	headStart = time.Second
	// kdcTimeout limits the wait for all of a realm's KDCs.
	kdcTimeout = 10 * time.Second
)

// ErrNoKDC marks the one failure that may pass by itself: no KDC has answered.
var ErrNoKDC = errors.New("no KDC answers")

// askKDCs returns the first answer from any of a realm's KDCs.
func (c config) askKDCs(ctx context.Context, realm string, request []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, kdcTimeout, fmt.Errorf("no reply within %v", kdcTimeout))
	defer cancel()

	addresses, err := c.findKDCs(ctx, realm)
	if err != nil {
		return nil, err
	}
	// Every KDC takes TCP, and a large ticket needs it. But some firewalls let only UDP through.
	var routes []route
	for _, network := range []string{"tcp", "udp"} {
		for _, address := range addresses {
			routes = append(routes, route{network: network, address: address})
		}
	}

	answer, err := firstAnswer(ctx, routes, request)
	if err != nil {
		return nil, errkind.Errorf(ErrNoKDC, "no answer from the KDC of %s at %s: %w",
			realm, strings.Join(addresses, ", "), err)
	}
	return answer, nil
}

// firstAnswer starts on each route when the one before has failed, or has had its head start.
func firstAnswer(ctx context.Context, routes []route, request []byte) ([]byte, error) {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	answers := make(chan []byte, len(routes))
	failures := make(chan error, len(routes))
	var failed []error
	for started := 0; len(failed) < len(routes); {
		if started < len(routes) {
			next := routes[started]
			started++
			running.Go(func() {
				answer, err := next.ask(ctx, request)
				switch {
				case err != nil:
					failures <- err
				case isUnavailable(answer):
					failures <- fmt.Errorf("%s says that it is not available", next.address)
				default:
					answers <- answer
				}
			})
		}

		select {
		case answer := <-answers:
			return answer, nil
		case err := <-failures:
			failed = append(failed, err)
		case <-time.After(headStart):
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	return nil, failed[0]
}

// isUnavailable reports whether a KDC has answered that another should be asked.
func isUnavailable(answer []byte) bool {
	var refusal messages.KRBError
	return refusal.Unmarshal(answer) == nil && refusal.ErrorCode == errorcode.KDC_ERR_SVC_UNAVAILABLE
}

// findKDCs returns the host:port of a realm's KDCs, from krb5.conf or else from DNS.
func (c config) findKDCs(ctx context.Context, realm string) ([]string, error) {
	listed := c.values("realms", realm, "kdc")
	if len(listed) > 0 {
		return kdcAddresses(realm, listed)
	}

	unlisted := fmt.Errorf("krb5.conf names no KDC for the realm %s: check the realm and KRB5_CONFIG", realm)
	if !c.findsKDCsInDNS() {
		return nil, unlisted
	}
	_, records, err := net.DefaultResolver.LookupSRV(ctx, "kerberos", "tcp", realm+".")
	if len(records) == 0 {
		_, records, err = net.DefaultResolver.LookupSRV(ctx, "kerberos", "udp", realm+".")
	}
	if len(records) == 0 {
		return nil, errkind.Errorf(ErrNoKDC, "%w (nor does DNS: %w)", unlisted, err)
	}

	var addresses []string
	for _, record := range records {
		addresses = append(addresses, net.JoinHostPort(record.Target, strconv.Itoa(int(record.Port))))
	}
	return addresses, nil
}

func kdcAddresses(realm string, listed []string) ([]string, error) {
	var addresses []string
	for _, value := range listed {
		address, _, _ := strings.Cut(strings.ReplaceAll(value, "\t", " "), " ") // a comment may follow
		if strings.Contains(address, "://") {
			continue
		}
		address = strings.TrimPrefix(strings.TrimPrefix(address, "tcp/"), "udp/") // as Heimdal writes it
		if _, _, err := net.SplitHostPort(address); err != nil {
			address = net.JoinHostPort(strings.Trim(address, "[]"), defaultKDCPort)
		}
		addresses = append(addresses, address)
	}

	if len(addresses) == 0 {
		return nil, fmt.Errorf("krb5.conf names only an HTTPS proxy for the KDC of %s: "+
			"name the KDC itself, or build with CGO_ENABLED=1 and -tags kerberos", realm)
	}
	return addresses, nil
}
