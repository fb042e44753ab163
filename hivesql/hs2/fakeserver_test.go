package hs2_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
	ts "github.com/beltran/gohive/hiveserver"

	"github.com/hivebridge/hivebridge/internal/dev/live"
)

// fakeHive answers each fetch from a list, for replies that a real server will not give on demand.
type fakeHive struct {
	ts.TCLIService
	fetches chan *ts.TFetchResultsResp // a fetch stalls until one is there, and nil cuts the connection
	hangUp  func()
}

var success = &ts.TStatus{}

func (*fakeHive) OpenSession(context.Context, *ts.TOpenSessionReq) (*ts.TOpenSessionResp, error) {
	return &ts.TOpenSessionResp{
		Status:                success,
		ServerProtocolVersion: ts.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V6,
		SessionHandle:         &ts.TSessionHandle{SessionId: &ts.THandleIdentifier{}},
	}, nil
}

func (*fakeHive) ExecuteStatement(context.Context, *ts.TExecuteStatementReq) (*ts.TExecuteStatementResp, error) {
	handle := &ts.TOperationHandle{OperationId: &ts.THandleIdentifier{}, HasResultSet: true}
	return &ts.TExecuteStatementResp{Status: success, OperationHandle: handle}, nil
}

func (*fakeHive) GetOperationStatus(context.Context, *ts.TGetOperationStatusReq) (*ts.TGetOperationStatusResp, error) {
	return &ts.TGetOperationStatusResp{Status: success, OperationState: new(ts.TOperationState_FINISHED_STATE)}, nil
}

func (*fakeHive) GetResultSetMetadata(
	context.Context, *ts.TGetResultSetMetadataReq,
) (*ts.TGetResultSetMetadataResp, error) {
	columns := []*ts.TColumnDesc{{ColumnName: "a", TypeDesc: &ts.TTypeDesc{}}}
	return &ts.TGetResultSetMetadataResp{Status: success, Schema: &ts.TTableSchema{Columns: columns}}, nil
}

func (h *fakeHive) FetchResults(context.Context, *ts.TFetchResultsReq) (*ts.TFetchResultsResp, error) {
	reply := <-h.fetches
	if reply == nil {
		h.hangUp()
		return nil, io.EOF
	}
	return reply, nil
}

func (*fakeHive) CancelOperation(context.Context, *ts.TCancelOperationReq) (*ts.TCancelOperationResp, error) {
	return &ts.TCancelOperationResp{Status: success}, nil
}

func (*fakeHive) CloseOperation(context.Context, *ts.TCloseOperationReq) (*ts.TCloseOperationResp, error) {
	return &ts.TCloseOperationResp{Status: success}, nil
}

func (*fakeHive) CloseSession(context.Context, *ts.TCloseSessionReq) (*ts.TCloseSessionResp, error) {
	return &ts.TCloseSessionResp{Status: success}, nil
}

// page is the reply to a fetch, which says that more rows follow.
func page(values ...string) *ts.TFetchResultsResp {
	columns := []*ts.TColumn{{StringVal: &ts.TStringColumn{Values: values}}}
	return &ts.TFetchResultsResp{Status: success, HasMoreRows: new(true), Results: &ts.TRowSet{Columns: columns}}
}

// lastPage is the reply to a fetch, which says that no rows follow.
func lastPage(values ...string) *ts.TFetchResultsResp {
	reply := page(values...)
	reply.HasMoreRows = new(false)
	return reply
}

func withStatus(code ts.TStatusCode, reply *ts.TFetchResultsResp) *ts.TFetchResultsResp {
	reply.Status = &ts.TStatus{StatusCode: code}
	return reply
}

func queued(replies ...*ts.TFetchResultsResp) chan *ts.TFetchResultsResp {
	fetches := make(chan *ts.TFetchResultsResp, len(replies))
	for _, reply := range replies {
		fetches <- reply
	}
	return fetches
}

// listen serves each connection to a loopback port until the test ends, and returns the port's URL.
func listen(t *testing.T, serve func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	live.Must(t, err)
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
			running.Go(func() {
				defer conn.Close()
				serve(conn)
			})
		}
	})
	return "jdbc:hive2://" + listener.Addr().String() + "/"
}

// serveFetches starts a fakeHive on the binary transport, and returns its URL.
func serveFetches(t *testing.T, replies ...*ts.TFetchResultsResp) string {
	fetches := queued(replies...)
	url := listen(t, func(conn net.Conn) {
		hive := &fakeHive{fetches: fetches, hangUp: func() { _ = conn.Close() }}
		processor := ts.NewTCLIServiceProcessor(hive)
		protocol := thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportRW(conn), nil)
		for {
			more, _ := processor.Process(context.Background(), protocol, protocol)
			if !more {
				return
			}
		}
	})
	t.Cleanup(func() { close(fetches) })
	return url + ";auth=noSasl"
}

func thriftHandler(hive ts.TCLIService) http.HandlerFunc {
	protocols := thrift.NewTBinaryProtocolFactoryConf(nil)
	return thrift.NewThriftHandlerFunc(ts.NewTCLIServiceProcessor(hive), protocols, protocols)
}

// serveHTTP starts a server for the HTTP transport, and returns its URL.
func serveHTTP(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return "jdbc:hive2://" + server.Listener.Addr().String() + "/;transportMode=http"
}
