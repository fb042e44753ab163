//go:build compat

package hs2_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/realm"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

const hivePrincipal = ";principal=hive/localhost@HIVEBRIDGE.TEST"

func wantUser(t *testing.T, session *hs2.Session, user string) {
	t.Helper()
	rows, err := session.QueryAll(t.Context(), "SELECT logged_in_user()")
	live.Must(t, err)
	live.Want(t, rows, user)
}

// The tests whose names have AnyBuild are run with the build tag kerberos too.

func TestCompatKerberosInAnyBuildWorksWithEachProtection(t *testing.T) {
	realm.Join(t).Kinit("etl")
	for server, options := range map[string]string{
		stack.KerberosAuth: "",
		stack.Kerberos:     ";saslQop=auth-int",
		stack.KerberosConf: ";saslQop=auth-conf",
		stack.KerberosHTTP: "",
	} {
		t.Run(server, func(t *testing.T) {
			url := live.Address(t, server) + options
			works(t, url)

			// This is larger than the buffer that the server states in the handshake.
			long := strings.Repeat("x", 100_000)
			rows, err := open(t, url, nil).QueryAll(t.Context(), "SELECT logged_in_user(), '"+long+"'")
			live.Must(t, err)
			live.Want(t, rows, "etl,"+long)
		})
	}
}

func TestCompatKerberosInAnyBuildNeverTakesLessProtection(t *testing.T) {
	realm.Join(t).Kinit("etl")
	fails(t, live.Address(t, stack.KerberosAuth)+";saslQop=auth-int", "less protection")
	fails(t, live.Address(t, stack.Kerberos)+";saslQop=auth-conf", "less protection")
	wantUser(t, open(t, live.Address(t, stack.KerberosConf)+";saslQop=auth", nil), "etl")
}

func TestCompatKerberosInAnyBuildFindsTheUser(t *testing.T) {
	kdc := realm.Join(t)
	url := live.Address(t, stack.KerberosConf)
	fails(t, url, "kinit")
	fails(t, live.Address(t, stack.KerberosHTTP), "kinit")

	wantUser(t, open(t, url+";kerberosKeytab="+kdc.Keytab, nil), "etl")
	fromOtherRealm := &hs2.Options{KerberosPrincipal: "analyst@OFFICE.TEST", KerberosKeytab: kdc.Keytab}
	wantUser(t, open(t, url+";kerberosPrincipal=etl", fromOtherRealm), "analyst")

	// Only the system's library can use such a cache. Ours passes over it.
	t.Setenv("KRB5CCNAME", "MEMORY:"+live.Name())
	t.Setenv("KRB5_CLIENT_KTNAME", kdc.Keytab)
	wantUser(t, open(t, url+";kerberosPrincipal=hdfs/localhost", nil), "hdfs")
}

func TestCompatKerberosNamesTheCause(t *testing.T) {
	kdc := realm.Join(t)
	keytab := ";kerberosKeytab=" + kdc.Keytab
	for _, server := range []string{stack.Kerberos, stack.KerberosHTTP} {
		url := live.Address(t, server) + keytab
		fails(t, url+";kerberosPrincipal=bob", "no key for bob")
		fails(t, url+";principal=hiv/_HOST", "does not know the server's principal, hiv/localhost@HIVEBRIDGE.TEST")
		fails(t, url+";principal=hdfs/_HOST", "refused a Kerberos ticket for hdfs/localhost", "its principal")
	}
	realm.WithWrongClock(t, time.Hour, func(t *testing.T) {
		fails(t, bare(t, stack.Kerberos)+hivePrincipal+keytab, "clock skew", "ahead of the KDC's")
	})
	fails(t, bare(t, stack.Hive2)+hivePrincipal+keytab, "leave out principal")
}

func TestCompatKerberosSessionsOutliveTheirTickets(t *testing.T) {
	kdc := realm.Join(t)
	overHTTP := live.Address(t, stack.KerberosHTTP)
	const noCookies = ";cookieAuth=false" // so that each call needs a ticket
	keytab := &hs2.Options{KerberosPrincipal: "brief", KerberosKeytab: kdc.Keytab}

	openAfterKinit := func(url string) *hs2.Session {
		kdc.Kinit("brief")
		return open(t, url, nil)
	}
	withKeytab := open(t, overHTTP+noCookies, keytab)
	binary := openAfterKinit(live.Address(t, stack.KerberosConf))
	withCookie := openAfterKinit(overHTTP)
	renewed := openAfterKinit(overHTTP + noCookies)
	expired := openAfterKinit(overHTTP + noCookies)
	time.Sleep(realm.BriefLife)

	before := kdc.Logins("brief")
	wantUser(t, withKeytab, "brief")
	if kdc.Logins("brief") == before {
		t.Error("the keytab was not used again")
	}
	wantUser(t, binary, "brief")
	wantUser(t, withCookie, "brief")
	live.WantError(t, expired.Exec(t.Context(), "USE default"), "the ticket of brief", "expired at")

	kdc.Kinit("brief")
	live.Must(t, renewed.Exec(t.Context(), "USE default"))
}

func saslMessage(status byte, payload []byte) []byte {
	return append([]byte{status}, withLength(payload)...)
}

const saslStart, saslContinue, saslComplete = 1, 2, 5

// proofFor has the real server answer a token, since over HTTP it keeps that answer to itself.
func proofFor(t *testing.T, token []byte) []byte {
	address := strings.TrimSuffix(strings.TrimPrefix(bare(t, stack.Kerberos), "jdbc:hive2://"), "/default")
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Error(err)
		return nil
	}
	defer conn.Close()

	_, _ = conn.Write(append(saslMessage(saslStart, []byte("GSSAPI")), saslMessage(saslContinue, token)...))
	var status byte
	_ = binary.Read(conn, binary.BigEndian, &status)
	proof, err := readPacket(conn)
	if err != nil || status != saslContinue {
		t.Errorf("the server answered %d, %q, %v", status, proof, err)
	}
	return proof
}

// gateway serves HTTP, and answers each token with what prove makes of it.
func gateway(t *testing.T, prove func(token []byte) []byte) string {
	hive := thriftHandler(&fakeHive{})
	return serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		token, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(r.Header.Get("Authorization"), "Negotiate "))
		w.Header().Set("WWW-Authenticate", "Negotiate "+base64.StdEncoding.EncodeToString(prove(token)))
		hive(w, r)
	})
}

func TestCompatKerberosInAnyBuildAuthenticatesTheServer(t *testing.T) {
	realm.Join(t).Kinit("etl")
	var log bytes.Buffer
	logged := &hs2.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}

	var lastProof []byte
	honest := gateway(t, func(token []byte) []byte {
		lastProof = proofFor(t, token)
		return lastProof
	})
	live.Must(t, open(t, honest+hivePrincipal, logged).Close())
	if log.Len() > 0 {
		t.Errorf("a server that gave its proof drew %s", &log)
	}

	const unproved = "has not proved that it is hive/localhost@HIVEBRIDGE.TEST"
	fails(t, gateway(t, func([]byte) []byte { return lastProof })+hivePrincipal, unproved)
	answering := func(answer []byte) string {
		return listen(t, func(conn net.Conn) {
			_, _ = conn.Write(answer)
			_, _ = io.Copy(io.Discard, conn)
		})
	}
	fails(t, answering(saslMessage(saslContinue, lastProof))+hivePrincipal, unproved)
	fails(t, answering(saslMessage(saslComplete, nil))+hivePrincipal, "steps of the handshake")

	wantUser(t, open(t, live.Address(t, stack.KerberosHTTP), logged), "etl")
	if strings.Count(log.String(), "has not proved who it is") != 1 {
		t.Errorf("Hive over plain HTTP drew %q", &log)
	}
}
