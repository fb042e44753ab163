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
	if t.namespace != "" {
		return t.discover(ctx)
	}
	var servers []*server
	for _, host := range t.hosts {
		servers = append(servers, &server{target: *t, address: host})
	}
	return servers, nil
}

// discover asks ZooKeeper for the servers, and shuffles them to spread the load.
func (t *target) discover(ctx context.Context) ([]*server, error) {
	var servers []*server
	err := zkread.Visit(ctx, t.hosts, t.ConnectTimeout/2, func(conn *zk.Conn) (err error) {
		servers, err = t.readNamespace(conn)
		return err
	})
	isEmpty := err == nil && len(servers) == 0
	if isEmpty || errors.Is(err, zk.ErrNoNode) {
		return nil, fmt.Errorf("ZooKeeper lists no HiveServer2 under /%s: check zooKeeperNamespace", t.namespace)
	}

	rand.Shuffle(len(servers), func(i, j int) { servers[i], servers[j] = servers[j], servers[i] })
	return servers, err
}

func (t *target) readNamespace(conn *zk.Conn) ([]*server, error) {
	parent := "/" + t.namespace
	children, _, err := conn.Children(parent)
	if err != nil {
		return nil, err
	}

	var servers []*server
	for _, child := range children {
		data, _, err := conn.Get(parent + "/" + child)
		if errors.Is(err, zk.ErrNoNode) || errors.Is(err, zk.ErrNoAuth) {
			continue // it has vanished meanwhile, or is not meant for us
		}
		if err != nil {
			return nil, err // on a lost connection, each further request would take a second to fail
		}

		// Some nodes, such as "leader", name no server.
		if s := t.parseNode(string(data)); hostPort.MatchString(s.address) {
			servers = append(servers, s)
		}
	}
	return servers, nil
}

// parseNode reads a server's node: host:port, or its settings. Those can turn TLS and Kerberos on, never off.
func (t *target) parseNode(data string) *server {
	s := &server{target: *t}
	if !strings.Contains(data, "=") {
		s.address = data
		return s
	}

	settings := map[string]string{}
	for item := range strings.SplitSeq(data, ";") {
		key, value, _ := strings.Cut(item, "=")
		settings[strings.TrimPrefix(key, "hive.server2.")] = value
	}

	port := settings["thrift.port"]
	s.http = strings.EqualFold(settings["transport.mode"], "http")
	if s.http {
		port = settings["thrift.http.port"]
		s.httpPath = cmp.Or(s.httpPath, settings["thrift.http.path"])
	}
	s.address = net.JoinHostPort(settings["thrift.bind.host"], port)

	if strings.EqualFold(settings["use.SSL"], "true") && s.TLS == nil {
		s.TLS = &tls.Config{}
	}
	switch strings.ToUpper(settings["authentication"]) {
	case "NOSASL":
		s.noSASL = s.principal == ""
	case "KERBEROS":
		s.principal = cmp.Or(s.principal, settings["authentication.kerberos.principal"])
	}
	return s
}
