package hs2_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	ts "github.com/beltran/gohive/hiveserver"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
)

// scripted answers each fetch from a list, for replies that a real server will not give on demand.
type scripted struct {
	ts.TCLIService
	fetches chan *ts.TFetchResultsResp // a fetch stalls until one is there, and nil cuts the connection
	cut     func()
}

var success = &ts.TStatus{}

func (s *scripted) OpenSession(context.Context, *ts.TOpenSessionReq) (*ts.TOpenSessionResp, error) {
	return &ts.TOpenSessionResp{Status: success, ServerProtocolVersion: 5, SessionHandle: &ts.TSessionHandle{SessionId: &ts.THandleIdentifier{}}}, nil
}

func (s *scripted) ExecuteStatement(context.Context, *ts.TExecuteStatementReq) (*ts.TExecuteStatementResp, error) {
	return &ts.TExecuteStatementResp{Status: success, OperationHandle: &ts.TOperationHandle{OperationId: &ts.THandleIdentifier{}, HasResultSet: true}}, nil
}

func (s *scripted) GetOperationStatus(context.Context, *ts.TGetOperationStatusReq) (*ts.TGetOperationStatusResp, error) {
	return &ts.TGetOperationStatusResp{Status: success, OperationState: new(ts.TOperationState_FINISHED_STATE)}, nil
}

func (s *scripted) GetResultSetMetadata(context.Context, *ts.TGetResultSetMetadataReq) (*ts.TGetResultSetMetadataResp, error) {
	columns := []*ts.TColumnDesc{{ColumnName: "a", TypeDesc: &ts.TTypeDesc{}}}
	return &ts.TGetResultSetMetadataResp{Status: success, Schema: &ts.TTableSchema{Columns: columns}}, nil
}

func (s *scripted) FetchResults(context.Context, *ts.TFetchResultsReq) (*ts.TFetchResultsResp, error) {
	if reply := <-s.fetches; reply != nil {
		return reply, nil
	}
	s.cut()
	return nil, io.EOF
}

func (s *scripted) CancelOperation(context.Context, *ts.TCancelOperationReq) (*ts.TCancelOperationResp, error) {
	return &ts.TCancelOperationResp{Status: success}, nil
}

func (s *scripted) CloseOperation(context.Context, *ts.TCloseOperationReq) (*ts.TCloseOperationResp, error) {
	return &ts.TCloseOperationResp{Status: success}, nil
}

func (s *scripted) CloseSession(context.Context, *ts.TCloseSessionReq) (*ts.TCloseSessionResp, error) {
	return &ts.TCloseSessionResp{Status: success}, nil
}

// listen serves each connection to a loopback port until the test ends.
func listen(t *testing.T, serve func(net.Conn)) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	live.Must(t, err)
	var running sync.WaitGroup
	t.Cleanup(func() { _ = l.Close(); running.Wait() })
	running.Go(func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			running.Go(func() { serve(conn); _ = conn.Close() })
		}
	})
	return "jdbc:hive2://" + l.Addr().String() + "/"
}

func script(t *testing.T, replies ...*ts.TFetchResultsResp) string {
	fetches := make(chan *ts.TFetchResultsResp, len(replies))
	for _, r := range replies {
		fetches <- r
	}
	url := listen(t, func(conn net.Conn) {
		processor := ts.NewTCLIServiceProcessor(&scripted{fetches: fetches, cut: func() { _ = conn.Close() }})
		protocol := thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportRW(conn), nil)
		for more := true; more; {
			more, _ = processor.Process(context.Background(), protocol, protocol)
		}
	})
	t.Cleanup(func() { close(fetches) })
	return url + ";auth=noSasl"
}

func fetched(code ts.TStatusCode, more bool, values ...string) *ts.TFetchResultsResp {
	columns := []*ts.TColumn{{StringVal: &ts.TStringColumn{Values: values}}}
	return &ts.TFetchResultsResp{Status: &ts.TStatus{StatusCode: code}, HasMoreRows: &more, Results: &ts.TRowSet{Columns: columns}}
}

func TestOnlyAnEmptyLastFetchEndsAResult(t *testing.T) {
	url := script(t, fetched(0, false, "a"), fetched(0, true), fetched(ts.TStatusCode_SUCCESS_WITH_INFO_STATUS, false, "b"), fetched(0, false))
	rows, err := open(t, url, nil).QueryAll(t.Context(), "q")
	live.Must(t, err)
	live.Want(t, rows, "a;b")
}

func TestAResultCutShortIsAnError(t *testing.T) {
	for name, reply := range map[string]*ts.TFetchResultsResp{
		"the connection is cut": nil,
		"an error":              fetched(ts.TStatusCode_ERROR_STATUS, false),
		"no rows part":          {Status: success},
		"too many columns":      {Status: success, Results: &ts.TRowSet{Columns: append(fetched(0, false).Results.Columns, fetched(0, false).Results.Columns...)}},
	} {
		rows, err := open(t, script(t, fetched(0, true, "a"), reply, fetched(0, false)), nil).QueryAll(t.Context(), "q")
		if rows != nil || err == nil || errors.Is(err, io.EOF) {
			t.Errorf("%s: %v, %v", name, rows, err)
		}
	}
}

func TestAStalledServerHoldsNobody(t *testing.T) {
	session := open(t, script(t), &hs2.Options{ReplyTimeout: time.Second})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := session.QueryAll(ctx, "q"); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
	if err := session.Exec(t.Context(), "q"); !errors.Is(err, hs2.ErrClosed) {
		t.Error(err)
	}
	_, err := open(t, script(t), &hs2.Options{ReplyTimeout: 300 * time.Millisecond}).QueryAll(t.Context(), "q")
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

func TestAWrongPortGetsAHint(t *testing.T) {
	for want, answer := range map[string]string{"no reply within": "", "is not SASL": "HTTP/1.1 400 Bad Request\r\n\r\n", `"\x02\x7f`: "\x02\x7f\xff\xff\xff"} {
		url := listen(t, func(conn net.Conn) {
			_, _ = io.WriteString(conn, answer)
			_, _ = io.Copy(io.Discard, conn)
		})
		_, err := hs2.Open(t.Context(), url, &hs2.Options{ConnectTimeout: 300 * time.Millisecond})
		live.WantError(t, err, want, "with transportMode=http")
	}
}

func TestHTTPSendsHeadersAndCookiesAndNeverFetchesTwice(t *testing.T) {
	fetches := make(chan *ts.TFetchResultsResp, 1)
	fetches <- fetched(0, true, "a")
	protocols := thrift.NewTBinaryProtocolFactoryConf(nil)
	serve := thrift.NewThriftHandlerFunc(ts.NewTCLIServiceProcessor(&scripted{fetches: fetches}), protocols, protocols)
	calls := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls++
		_, password, _ := r.BasicAuth()
		if r.URL.Path != "/a/b" || password != "a b+" || r.Header.Get("X-Team") != "etl" || len(r.Cookies()) != min(calls, 2) {
			t.Errorf("call %d to %s has %v", calls, r.URL, r.Header)
		}
		if http.SetCookie(w, &http.Cookie{Name: "route", Value: "1"}); calls == 6 { // the second fetch
			w.WriteHeader(http.StatusGatewayTimeout)
			return
		}
		serve(w, r)
	}))
	t.Cleanup(server.Close)
	url := "jdbc:hive2://" + server.Listener.Addr().String() + "/;transportMode=http;httpPath=a/b;http.header.X-Team=etl;http.cookie.own=1;password=a b+"
	_, err := open(t, url, nil).QueryAll(t.Context(), "q")
	live.WantError(t, err, "after 1 rows", "504")
}

func TestAFailedPollOverHTTPNeverStopsTheStatement(t *testing.T) {
	protocols := thrift.NewTBinaryProtocolFactoryConf(nil)
	serve := thrift.NewThriftHandlerFunc(ts.NewTCLIServiceProcessor(&scripted{}), protocols, protocols)
	var calls atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) == 3 { // the first poll
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		serve(w, r)
	}))
	t.Cleanup(server.Close)
	session := open(t, "jdbc:hive2://"+server.Listener.Addr().String()+"/;transportMode=http", nil)
	live.WantError(t, session.Exec(t.Context(), "q"), "502", "may still run")
	if err := session.Exec(t.Context(), "q"); !errors.Is(err, hs2.ErrClosed) || session.Close() != nil || calls.Load() != 3 {
		t.Errorf("the next statement gave %v, after %d calls", err, calls.Load())
	}
}

func TestAHugeFetchArrivesWhole(t *testing.T) {
	var want []string
	for i := range 3000 {
		want = append(want, strings.Repeat(fmt.Sprint(i%10), i*5)) // 22 MB in all
	}
	reply := fetched(0, true, want...)
	reply.Results.Columns[0].StringVal.Nulls = append(make([]byte, 374), 0x80)

	rows, err := open(t, script(t, reply, fetched(0, false)), nil).QueryAll(t.Context(), "q")
	live.Must(t, err)
	if len(rows) != 3000 || !rows[2999][0].IsNull() {
		t.Fatalf("got %d rows, or the last is not NULL", len(rows))
	}
	for i, row := range rows[:2999] {
		if row[0].Text() != want[i] {
			t.Fatalf("row %d is %.40q", i, row[0])
		}
	}

	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	session := open(t, script(t, reply), nil)
	_, err = session.QueryAll(t.Context(), "q")
	live.WantError(t, err, "temporary file")
	live.Must(t, session.Exec(t.Context(), "q"))
}
