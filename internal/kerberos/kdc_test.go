package kerberos

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/jcmturner/gokrb5/v8/iana/errorcode"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/msgtype"
	krbkeytab "github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
)

// fakeKDC gives every request by TCP the same bytes, and then waits for the client to leave.
func fakeKDC(t *testing.T, answer []byte) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	var running sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})

	running.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_, _ = conn.Write(answer)
			_, _ = io.Copy(io.Discard, conn)
			_ = conn.Close()
		}
	})
	return listener.Addr().String()
}

func refusalOf(t testing.TB, code int32) []byte {
	refusal := messages.NewKRBError(hive.wireName(), hive.Realm, code, "")
	encoded, err := refusal.Marshal()
	must(t, err)
	return encoded
}

func framed(message []byte) []byte {
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(message))), message...)
}

func loginAt(t *testing.T, kdcs ...string) *Login {
	isolate(t, kdcs...)
	keys, _ := keytabOf(t, etl)
	return NewLogin("", writeFile(t, t.TempDir(), "keytab", keys))
}

func TestASilentKDCHoldsNobody(t *testing.T) {
	address := fakeKDC(t, nil)
	login := loginAt(t, address)

	// One waits for the KDC, and the other for its turn.
	var callers sync.WaitGroup
	for i, limit := range []time.Duration{1500 * time.Millisecond, 50 * time.Millisecond} {
		callers.Go(func() {
			time.Sleep(time.Duration(i) * 100 * time.Millisecond)
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			defer cancel()

			start := time.Now()
			_, err := login.Start(ctx, hive)
			if took := time.Since(start); !errors.Is(err, context.DeadlineExceeded) || took > limit+time.Second {
				t.Errorf("%v, after %v", err, took)
			}
		})
	}
	callers.Wait()
}

func TestTheNextKDCIsAskedIfOneIsSilentOrWrong(t *testing.T) {
	silent := fakeKDC(t, nil)
	webServer := fakeKDC(t, []byte("HTTP/1.1 400 Bad Request\r\n\r\n"))
	working := fakeKDC(t, framed(refusalOf(t, errorcode.KDC_ERR_CLIENT_REVOKED)))

	_, err := loginAt(t, silent, webServer, working).Start(t.Context(), hive)
	wantError(t, err, "the account of etl@EXAMPLE.TEST is locked")

	_, err = loginAt(t, webServer).Start(t.Context(), hive)
	wantError(t, err, "no answer from the KDC of EXAMPLE.TEST at "+webServer)
	if !errors.Is(err, ErrNoKDC) {
		t.Error(err)
	}
}

func TestAKDCIsReachedByUDPIfNotByTCP(t *testing.T) {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	defer socket.Close()
	answer := refusalOf(t, errorcode.KDC_ERR_KEY_EXPIRED)
	go func() {
		if _, client, err := socket.ReadFrom(make([]byte, maxDatagram)); err == nil {
			_, _ = socket.WriteTo(answer, client)
		}
	}()

	_, err = loginAt(t, socket.LocalAddr().String()).Start(t.Context(), hive)
	wantError(t, err, "the password of etl@EXAMPLE.TEST has expired")
}

func TestAKDCThatIsNotAvailableIsPassedOver(t *testing.T) {
	unavailable := fakeKDC(t, framed(refusalOf(t, errorcode.KDC_ERR_SVC_UNAVAILABLE)))
	working := fakeKDC(t, framed(refusalOf(t, errorcode.KDC_ERR_CLIENT_REVOKED)))

	_, err := loginAt(t, unavailable, working+"\t# the second").Start(t.Context(), hive)
	wantError(t, err, "is locked")
}

func TestAWrongKeyIsNotTriedAgainUntilTheKeytabChanges(t *testing.T) {
	keys, _ := keytabOf(t, etl)
	file := writeFile(t, t.TempDir(), "keytab", keys)
	c := newClient("", file)
	const stale = "make a new keytab"

	isolate(t, fakeKDC(t, framed(refusalOf(t, errorcode.KDC_ERR_PREAUTH_FAILED))))
	_, err := c.ticketFor(t.Context(), hive)
	wantError(t, err, stale)

	// This KDC's answer shows whether it was asked.
	isolate(t, fakeKDC(t, framed(refusalOf(t, errorcode.KDC_ERR_CLIENT_REVOKED))))
	_, err = c.ticketFor(t.Context(), hive)
	wantError(t, err, stale)

	renewed := krbkeytab.New()
	must(t, renewed.AddEntry(etl.Name, etl.Realm, "new", time.Now(), 9, etypeID.AES256_CTS_HMAC_SHA1_96))
	keys, err = renewed.Marshal()
	must(t, err)
	must(t, os.WriteFile(file, keys, 0o600))
	_, err = c.ticketFor(t.Context(), hive)
	wantError(t, err, "is locked")
}

func TestATicketForAnotherServiceIsRefused(t *testing.T) {
	login := newRequest(msgtype.KRB_AS_REQ, granterOf("A", "A"), nil).ReqBody
	login.CName = etl.wireName()
	trade := newRequest(msgtype.KRB_TGS_REQ, ParsePrincipal("hive/h@A"), nil).ReqBody

	for _, c := range []struct {
		request messages.KDCReqBody
		issued  string
		taken   bool
	}{
		{login, "krbtgt/A@A", true},
		{login, "krbtgt/B@A", false},
		{login, "host/other@A", false},
		{trade, "HIVE/h@A", true},
		{trade, "krbtgt/B@A", true},
		{trade, "krbtgt/B@C", false},
		{trade, "hive/other@A", false},
		{trade, "hive/h@B", false},
	} {
		if err := checkService(c.request, ParsePrincipal(c.issued)); (err == nil) != c.taken {
			t.Errorf("%s gave %v", c.issued, err)
		}
	}
}
