//go:build compat

package hs2_test

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/go-zookeeper/zk"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/internal/zkread"
)

const login = ";user=etl;password=a b+c"

func serverFile(t *testing.T, server, name string) string {
	servers, err := stack.Open(io.Discard)
	live.Must(t, err)
	return servers.File(server, name)
}

// trusting is the option that trusts a server's CA.
func trusting(t *testing.T, server string) string {
	return ";sslCA=" + serverFile(t, server, "ca.pem")
}

// works reads a result of many fetches, and then cancels a query, which needs a second connection.
func works(t *testing.T, url string) {
	t.Helper()
	session := open(t, url, nil)
	rows, err := session.QueryAll(t.Context(), "SELECT n, repeat('数', 200) FROM "+numbers(20000))
	if err != nil || len(rows) != 20000 {
		t.Fatal(len(rows), err)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Second)
	defer cancel()
	slow := "SELECT max(" + sleepPerRow(100) + ") FROM " + numbers(201)
	if err := session.Exec(ctx, slow); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

// fails wants an error from Open that holds each of the pieces, and no password.
func fails(t *testing.T, url string, pieces ...string) {
	t.Helper()
	session, err := hs2.Open(t.Context(), url, &hs2.Options{ConnectTimeout: 3 * time.Second})
	live.WantError(t, err, pieces...)
	if err == nil {
		_ = session.Close()
		return
	}
	if strings.Contains(err.Error(), "a b+c") || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("the password shows: %v", err)
	}
}

// bare is a server's URL without its options.
func bare(t *testing.T, server string) string {
	url, _, _ := strings.Cut(live.Address(t, server), ";")
	return url
}

func TestCompatEachTransportWorks(t *testing.T) {
	for server, options := range map[string]string{
		stack.NoSASL: "",
		stack.TLS:    login + trusting(t, stack.TLS),
		stack.HTTP:   login,
		stack.HTTPS:  trusting(t, stack.HTTPS) + ";cookieAuth=false",
	} {
		t.Run(server, func(t *testing.T) { works(t, live.Address(t, server)+options) })
	}
}

func TestCompatTheServerChecksPasswords(t *testing.T) {
	const wrongLogin = ";user=etl;password=s3cret"
	fails(t, live.Address(t, stack.TLS)+trusting(t, stack.TLS)+wrongLogin, `refused the login of user "etl"`)
	fails(t, live.Address(t, stack.HTTP)+wrongLogin, `refused the login of user "etl"`)
}

func TestCompatTLSIsVerifiedAndNeverFallsBack(t *testing.T) {
	fails(t, live.Address(t, stack.TLS)+login, "certificate", "sslCA=")
	fails(t, live.Address(t, stack.HTTPS)+trusting(t, stack.TLS), "certificate", "sslCA=")
	fails(t, live.Address(t, stack.HTTP)+login+trusting(t, stack.TLS), "without ssl=true")
	fails(t, live.Address(t, stack.Hive2)+";ssl=true", "without ssl=true")
	fails(t, live.Address(t, stack.TLS)+";sslCA="+serverFile(t, stack.TLS, "keys.jks"), "keytool")
}

func TestCompatAWrongModeGetsAHint(t *testing.T) {
	fails(t, bare(t, stack.NoSASL), "with auth=noSasl")
	fails(t, bare(t, stack.TLS)+login, "with ssl=true")
	fails(t, bare(t, stack.HTTP)+login, "with transportMode=http")
	fails(t, bare(t, stack.HTTP)+login+";transportMode=http", "httpPath")
	fails(t, bare(t, stack.Hive2)+";auth=noSasl", "without auth=noSasl")
	fails(t, bare(t, stack.Hive2)+";transportMode=http", "without transportMode=http")
	fails(t, bare(t, stack.Kerberos), "principal=")
	fails(t, strings.Split(live.Address(t, stack.KerberosHTTP), ";principal")[0], "principal=")
	fails(t, "jdbc:hive2://"+live.Address(t, stack.HBase), "check the port")
}

func TestCompatDiscoveryMovesOnFromDeadServers(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	live.Must(t, err)
	live.Must(t, listener.Close())
	dead := listener.Addr().String()
	quorum := live.Address(t, stack.HBase)
	url := "jdbc:hive2://" + dead + "," + quorum + "/;serviceDiscoveryMode=zooKeeper" + login + trusting(t, stack.TLS)

	// The dead server's nodes last as long as this visit.
	err = zkread.Visit(t.Context(), []string{quorum}, time.Minute, func(conn *zk.Conn) error {
		for range 9 { // so that the live server is seldom first
			everyone := zk.WorldACL(zk.PermAll)
			_, err := conn.Create("/hiveserver2/dead", []byte(dead), zk.FlagEphemeralSequential, everyone)
			if err != nil {
				return err
			}
		}
		works(t, url+";zooKeeperNamespace=hiveserver2")
		return nil
	})
	live.Must(t, err)

	fails(t, url+";zooKeeperNamespace=other", "no HiveServer2 under /other")
}

func TestCompatDiscoveryFindsTheActiveServerOfAPair(t *testing.T) {
	quorum := live.Address(t, stack.HBase)
	live.Address(t, stack.NoSASL)
	url := "jdbc:hive2://" + quorum + "/;serviceDiscoveryMode=zooKeeperHA"

	const passive = `{"internal": [{"api": "passiveEndpoint"}],
		"hive.server2.thrift.bind.host": "127.0.0.1", "hive.server2.thrift.port": "0"}`
	err := zkread.Visit(t.Context(), []string{quorum}, time.Minute, func(conn *zk.Conn) error {
		const node = "/hs2ActivePassiveHA-unsecure/instances/instance-"
		for range 9 {
			_, err := conn.Create(node, []byte(passive), zk.FlagEphemeralSequential, zk.WorldACL(zk.PermAll))
			if err != nil {
				return err
			}
		}
		return open(t, url+";retries=1", nil).Exec(t.Context(), "SHOW DATABASES")
	})
	live.Must(t, err)

	fails(t, url+";zooKeeperNamespace=other;retryInterval=1", "5 attempts", "no active HiveServer2 for other")
}
