package hs2_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	ts "github.com/beltran/gohive/hiveserver"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
)

func TestOnlyAnEmptyLastFetchEndsAResult(t *testing.T) {
	url := serveFetches(t,
		lastPage("a"),
		page(),
		withStatus(ts.TStatusCode_SUCCESS_WITH_INFO_STATUS, lastPage("b")),
		lastPage())

	rows, err := open(t, url, nil).QueryAll(t.Context(), "q")
	live.Must(t, err)
	live.Want(t, rows, "a;b")
}

func TestAFetchThatIsStillExecutingIsRepeated(t *testing.T) {
	const notYet = ts.TStatusCode_STILL_EXECUTING_STATUS
	url := serveFetches(t,
		withStatus(notYet, &ts.TFetchResultsResp{}),
		page("a"),
		withStatus(notYet, lastPage()),
		page("b"),
		lastPage())

	rows, err := open(t, url, nil).QueryAll(t.Context(), "q")
	live.Must(t, err)
	live.Want(t, rows, "a;b")
}

func TestAResultCutShortIsAnError(t *testing.T) {
	twoColumns := slices.Repeat(page().Results.Columns, 2)
	for name, reply := range map[string]*ts.TFetchResultsResp{
		"the connection is cut": nil,
		"an error":              withStatus(ts.TStatusCode_ERROR_STATUS, lastPage()),
		"no rows part":          {Status: success},
		"too many columns":      {Status: success, Results: &ts.TRowSet{Columns: twoColumns}},
	} {
		url := serveFetches(t, page("a"), reply, lastPage())
		rows, err := open(t, url, nil).QueryAll(t.Context(), "q")
		if rows != nil || err == nil || errors.Is(err, io.EOF) {
			t.Errorf("%s: %v, %v", name, rows, err)
		}
	}
}

func TestAStalledServerHoldsNobody(t *testing.T) {
	session := open(t, serveFetches(t), &hs2.Options{ReplyTimeout: time.Second})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := session.QueryAll(ctx, "q"); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
	if err := session.Exec(t.Context(), "q"); !errors.Is(err, hs2.ErrClosed) {
		t.Error(err)
	}

	session = open(t, serveFetches(t), &hs2.Options{ReplyTimeout: 300 * time.Millisecond})
	_, err := session.QueryAll(t.Context(), "q")
	live.WantError(t, err, "no reply within 300ms")
}

func TestADeadlineDuringTheDialIsTheContextsError(t *testing.T) {
	url := listen(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
	for micros := range 300 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(micros)*time.Microsecond)
		if _, err := hs2.Open(ctx, url, nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("after %d µs: %v", micros, err)
		}
		cancel()
	}
}

func TestProtectionThatAConnectionCannotGiveIsRefused(t *testing.T) {
	url := listen(t, func(net.Conn) { t.Error("it connected") }) + ";saslQop=auth-conf"
	for _, options := range []string{
		";user=u;password=p",
		";principal=hive/h;auth=noSasl",
		";principal=hive/h;transportMode=http",
	} {
		_, err := hs2.Open(t.Context(), url+options, nil)
		live.WantError(t, err, "saslQop asks for protection")
	}
}

func TestAWrongPortGetsAHint(t *testing.T) {
	for _, c := range []struct{ answer, want string }{
		{"", "no reply within"},
		{"HTTP/1.1 400 Bad Request\r\n\r\n", "is not SASL"},
		{"\x02\x7f\xff\xff\xff", `"\x02\x7f`}, // a SASL header that claims 2 GB
	} {
		url := listen(t, func(conn net.Conn) {
			_, _ = io.WriteString(conn, c.answer)
			_, _ = io.Copy(io.Discard, conn)
		})
		_, err := hs2.Open(t.Context(), url, &hs2.Options{ConnectTimeout: 300 * time.Millisecond})
		live.WantError(t, err, c.want, "with transportMode=http")
	}
}

func TestHTTPSendsHeadersAndCookiesAndNeverFetchesTwice(t *testing.T) {
	const secondFetch = 6 // after open, execute, poll, metadata and the first fetch
	hive := thriftHandler(&fakeHive{fetches: queued(page("a"))})
	calls := 0
	url := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		calls++
		_, password, _ := r.BasicAuth()
		hasOptions := r.URL.Path == "/a/b" && password == "a b+" && r.Header.Get("X-Team") == "etl"
		wantCookies := min(calls, 2) // the URL's, and from the second call on the server's too
		if !hasOptions || len(r.Cookies()) != wantCookies {
			t.Errorf("call %d to %s has %v", calls, r.URL, r.Header)
		}

		http.SetCookie(w, &http.Cookie{Name: "route", Value: "1"})
		if calls == secondFetch {
			w.WriteHeader(http.StatusGatewayTimeout)
			return
		}
		hive(w, r)
	})

	session := open(t, url+";httpPath=a/b;http.header.X-Team=etl;http.cookie.own=1;password=a b+", nil)
	_, err := session.QueryAll(t.Context(), "q")
	live.WantError(t, err, "after 1 rows", "504")
}

func TestAFailedPollOverHTTPNeverStopsTheStatement(t *testing.T) {
	const firstPoll = 3 // after open and execute
	hive := thriftHandler(&fakeHive{})
	var calls atomic.Int64
	url := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		call := calls.Add(1)
		if call == firstPoll {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		hive(w, r)
	})

	session := open(t, url, nil)
	live.WantError(t, session.Exec(t.Context(), "q"), "502", "may still run")
	if err := session.Exec(t.Context(), "q"); !errors.Is(err, hs2.ErrClosed) {
		t.Errorf("the next statement gave %v", err)
	}
	live.Must(t, session.Close())
	if calls.Load() != firstPoll {
		t.Errorf("the server got %d calls", calls.Load())
	}
}

func TestAHugeFetchArrivesWhole(t *testing.T) {
	const count = 3000
	const last = count - 1
	var want []string
	for i := range count {
		want = append(want, strings.Repeat(fmt.Sprint(i%10), i*5)) // 22 MB in all
	}
	nulls := make([]byte, count/8)
	nulls[last/8] = 1 << (last % 8)
	reply := page(want...)
	reply.Results.Columns[0].StringVal.Nulls = nulls

	rows, err := open(t, serveFetches(t, reply, lastPage()), nil).QueryAll(t.Context(), "q")
	live.Must(t, err)
	if len(rows) != count || !rows[last][0].IsNull() {
		t.Fatalf("got %d rows, or the last is not NULL", len(rows))
	}
	for i, row := range rows[:last] {
		if row[0].Text() != want[i] {
			t.Fatalf("row %d is %.40q", i, row[0])
		}
	}

	// With no place for the file the query fails, and the session stays.
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	session := open(t, serveFetches(t, reply), nil)
	_, err = session.QueryAll(t.Context(), "q")
	live.WantError(t, err, "temporary file")
	live.Must(t, session.Exec(t.Context(), "q"))
}
