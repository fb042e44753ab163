package hs2_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/keytab"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
)

func staySilent(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }

func TestASilentKDCIsNamedAndHoldsNobody(t *testing.T) {
	kdc := strings.Trim(strings.TrimPrefix(listen(t, staySilent), "jdbc:hive2:"), "/")
	t.Setenv("KRB5_CONFIG", live.File(t, "krb5.conf", "[realms]\nEXAMPLE.TEST = {\nkdc = "+kdc+"\n}"))
	keys := keytab.New()
	live.Must(t, keys.AddEntry("etl", "EXAMPLE.TEST", "p", time.Now(), 1, etypeID.AES128_CTS_HMAC_SHA1_96))
	data, err := keys.Marshal()
	live.Must(t, err)
	url := listen(t, staySilent) + ";principal=hive/localhost;kerberosKeytab=" + live.File(t, "keytab", string(data))

	for _, transport := range []string{";transportMode=binary", ";transportMode=http"} {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		start := time.Now()
		_, err := hs2.Open(ctx, url+transport, nil)
		cancel()
		if took := time.Since(start); !errors.Is(err, context.DeadlineExceeded) || took > time.Second {
			t.Errorf("%v, after %v", err, took)
		}

		_, err = hs2.Open(t.Context(), url+transport, &hs2.Options{ConnectTimeout: 200 * time.Millisecond})
		live.WantError(t, err, "no answer from the KDC of EXAMPLE.TEST at "+kdc, "no reply within 200ms")
	}
}

func TestAJWTIsSentAsHive4WantsIt(t *testing.T) {
	hive := thriftHandler(&fakeHive{})
	var lastID atomic.Value
	url := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		id := r.Header.Get("X-Request-ID")
		isNew := lastID.Swap(id) != id
		if !isNew || r.Header.Get("X-CSRF-TOKEN") == "" || r.Header.Get("X-XSRF-HEADER") == "" {
			t.Errorf("the headers are %v", r.Header)
		}
		if r.Header.Get("Authorization") != "Bearer a.b.c" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		hive(w, r)
	}) + ";requestTrack=true"

	t.Setenv("JWT", "")
	live.Must(t, open(t, url+";jwt=a.b.c", nil).Close())
	_, err := hs2.Open(t.Context(), url+";auth=jwt", nil)
	live.WantError(t, err, "no token: set JWT")

	t.Setenv("JWT", "a.b.c\n")
	live.Must(t, open(t, url+";auth=jwt", nil).Close())
	_, err = hs2.Open(t.Context(), url+";auth=jwt;jwt=old", nil)
	live.WantError(t, err, "refused the login by JWT")
	_, err = hs2.Open(t.Context(), url+";auth=jwt;transportMode=binary", nil)
	live.WantError(t, err, "transportMode=http")
}

func TestRetryIntervalIsThePauseBetweenAttempts(t *testing.T) {
	var attempts atomic.Int64
	url := listen(t, func(net.Conn) { attempts.Add(1) })

	// With the usual second between them, these would take half a minute or more.
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	_, err := hs2.Open(ctx, url+";retries=60;retryInterval=1", nil)
	live.WantError(t, err, "60 attempts failed")
	if attempts.Load() != 60 {
		t.Errorf("the server saw %d attempts", attempts.Load())
	}
}

func TestANamespaceAloneIsNotDiscovery(t *testing.T) {
	live.Must(t, open(t, serveFetches(t)+";zooKeeperNamespace=hiveserver2", nil).Close())

	_, err := hs2.Open(t.Context(), listen(t, func(net.Conn) {})+";zooKeeperNamespace=hiveserver2", nil)
	live.WantError(t, err, "add serviceDiscoveryMode=zooKeeper")
}
