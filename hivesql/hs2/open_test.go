package hs2_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	ts "github.com/beltran/gohive/hiveserver"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
)

// refusingHive fails every statement.
type refusingHive struct{ fakeHive }

func (*refusingHive) ExecuteStatement(context.Context, *ts.TExecuteStatementReq) (*ts.TExecuteStatementResp, error) {
	return &ts.TExecuteStatementResp{Status: &ts.TStatus{StatusCode: ts.TStatusCode_ERROR_STATUS}}, nil
}

func TestAFailedOpenDoesNotWaitForItsSessionToClose(t *testing.T) {
	const closeSession = 3 // after open and USE
	hive := thriftHandler(&refusingHive{})
	var calls atomic.Int64
	url := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		call := calls.Add(1)
		if call == closeSession {
			_, _ = io.Copy(io.Discard, r.Body) // or the server would not notice the client leave
			<-r.Context().Done()
			return
		}
		hive(w, r)
	})

	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	start := time.Now()
	_, err := hs2.Open(ctx, strings.Replace(url, "/;", "/missing;", 1), nil)
	if took := time.Since(start); err == nil || took > 1300*time.Millisecond {
		t.Errorf("%v, after %v", err, took)
	}
}
