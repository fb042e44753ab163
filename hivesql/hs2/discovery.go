package hs2

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"

	"github.com/go-zookeeper/zk"

	"github.com/hivebridge/hivebridge/internal/zkread"
)

// servers returns the servers to try, in order.
func (t *target) servers(ctx context.Context) ([]*server, error) {
	var found []*server
	if t.namespace == "" {
		for _, host := range t.hosts {
			found = append(found, &server{*t, host})
		}
		return found, nil
	}
	err := zkread.Visit(ctx, t.hosts, t.ConnectTimeout/2, func(conn *zk.Conn) error {
		children, _, err := conn.Children("/" + t.namespace)
		for _, child := range children {
			// A node can vanish meanwhile, and some, such as "leader", name no server.
			if data, _, err := conn.Get("/" + t.namespace + "/" + child); err == nil {
				if v := t.published(string(data)); hostPort.MatchString(v.address) {
					found = append(found, v)
				}
			}
		}
		return err
	})
	if errors.Is(err, zk.ErrNoNode) || err == nil && len(found) == 0 {
		return nil, fmt.Errorf("ZooKeeper lists no HiveServer2 under /%s: check zooKeeperNamespace", t.namespace)
	}
	rand.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
	return found, err
}

// published reads a server's node: host:port, or its settings. Those can turn TLS and Kerberos on, never off.
func (t *target) published(data string) *server {
	v := &server{*t, data}
	if !strings.Contains(data, "=") {
		return v
	}
	settings := map[string]string{}
	for part := range strings.SplitSeq(data, ";") {
		key, value, _ := strings.Cut(part, "=")
		settings[strings.TrimPrefix(key, "hive.server2.")] = value
	}
	port := settings["thrift.port"]
	if v.http = strings.EqualFold(settings["transport.mode"], "http"); v.http {
		port, v.httpPath = settings["thrift.http.port"], cmp.Or(v.httpPath, settings["thrift.http.path"])
	}
	v.address = net.JoinHostPort(settings["thrift.bind.host"], port)
	if strings.EqualFold(settings["use.SSL"], "true") && v.TLS == nil {
		v.TLS = &tls.Config{}
	}
	switch strings.ToUpper(settings["authentication"]) {
	case "NOSASL":
		v.noSASL = v.principal == ""
	case "KERBEROS":
		v.principal = cmp.Or(v.principal, settings["authentication.kerberos.principal"])
	}
	return v
}
