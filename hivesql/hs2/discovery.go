package hs2

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net"
	"strings"

	"github.com/go-zookeeper/zk"

	"github.com/hivebridge/hivebridge/internal/zkread"
)

// A discoveryMode says what to ask ZooKeeper for.
type discoveryMode int

const (
	noDiscovery  discoveryMode = iota
	anyServer                  // serviceDiscoveryMode=zooKeeper
	activeServer               // serviceDiscoveryMode=zooKeeperHA
)

// servers returns the servers to try, in order.
func (t *target) servers(ctx context.Context) ([]*server, error) {
	if t.discovery != noDiscovery {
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
	read := t.readNamespace
	if t.discovery == activeServer {
		read = t.readActiveServer
	}

	var servers []*server
	err := zkread.Visit(ctx, t.hosts, t.ConnectTimeout/2, func(conn *zk.Conn) (err error) {
		servers, err = read(conn)
		return err
	})
	isEmpty := err == nil && len(servers) == 0
	if isEmpty || errors.Is(err, zk.ErrNoNode) {
		return nil, t.noServerListed()
	}

	rand.Shuffle(len(servers), func(i, j int) { servers[i], servers[j] = servers[j], servers[i] })
	return servers, err
}

func (t *target) readNamespace(conn *zk.Conn) ([]*server, error) {
	nodes, err := readChildren(conn, "/"+t.namespace)
	if err != nil {
		return nil, err
	}

	var servers []*server
	for _, node := range nodes {
		// Some nodes, such as "leader", name no server.
		if s := t.parseNode(string(node)); hostPort.MatchString(s.address) {
			servers = append(servers, s)
		}
	}
	return servers, nil
}

// readChildren returns the data of each node below parent.
func readChildren(conn *zk.Conn, parent string) ([][]byte, error) {
	children, _, err := conn.Children(parent)
	if err != nil {
		return nil, err
	}

	var nodes [][]byte
	for _, child := range children {
		data, _, err := conn.Get(parent + "/" + child)
		if errors.Is(err, zk.ErrNoNode) || errors.Is(err, zk.ErrNoAuth) {
			continue // it has vanished meanwhile, or is not meant for us
		}
		if err != nil {
			return nil, err // on a lost connection, each further request would take a second to fail
		}
		nodes = append(nodes, data)
	}
	return nodes, nil
}

// parseNode reads a server's node: host:port, or its settings.
func (t *target) parseNode(data string) *server {
	if !strings.Contains(data, "=") {
		return &server{target: *t, address: data}
	}

	settings := map[string]string{}
	for item := range strings.SplitSeq(data, ";") {
		key, value, _ := strings.Cut(item, "=")
		settings[key] = value
	}
	return t.withSettings(settings)
}

// withSettings returns the server that has published them. They can turn TLS and Kerberos on, never off.
func (t *target) withSettings(settings map[string]string) *server {
	s := &server{target: *t}
	setting := func(name string) string { return settings["hive.server2."+name] }

	// A server in the mode "all" takes both transports, so the URL chooses.
	if mode := strings.ToLower(setting("transport.mode")); mode != "all" {
		s.http = mode == "http"
	}
	port := setting("thrift.port")
	if s.http {
		port = setting("thrift.http.port")
		s.httpPath = cmp.Or(s.httpPath, setting("thrift.http.path"))
	}
	s.address = net.JoinHostPort(setting("thrift.bind.host"), port)

	if strings.EqualFold(setting("use.SSL"), "true") && s.TLS == nil {
		s.TLS = &tls.Config{}
	}

	// Hive 4 can take several kinds of login, such as KERBEROS,LDAP.
	logins := strings.ToUpper(setting("authentication"))
	hasOtherLogin := s.usesJWT || s.Password != anonymous
	switch {
	case logins == "NOSASL":
		s.noSASL = s.principal == ""
	case logins == "KERBEROS", strings.Contains(logins, "KERBEROS") && !hasOtherLogin:
		s.principal = cmp.Or(s.principal, setting("authentication.kerberos.principal"))
	}
	return s
}
