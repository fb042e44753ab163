package hs2

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive/hiveserver"
)

// maxReply is the most bytes that a reply, or a value in it, may claim.
const maxReply = 1 << 30

// A link carries calls to one server. It is safe for concurrent use, and a call ends when its context does.
type link interface {
	thrift.TClient
	close()
}

// A service has a method for each of HiveServer2's calls.
type service = *hiveserver.TCLIServiceClient

// api makes a service for one call, since the generated one is not safe to share.
func api(l link) service { return hiveserver.NewTCLIServiceClient(l) }

func withReplyTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("no reply within %v", limit))
}

// connectionFailed does not wrap err, since an io.EOF must never pass for the end of a result.
func connectionFailed(err error) error {
	return errors.New("the connection to Hive failed: " + err.Error())
}

func newClient(transport thrift.TTransport) *thrift.TStandardClient {
	config := &thrift.TConfiguration{MaxMessageSize: maxReply, TBinaryStrictRead: new(true)}
	in := &chunkReader{TTransport: transport}
	replies := &replyProtocol{TBinaryProtocol: thrift.NewTBinaryProtocolConf(in, config), in: in}
	return thrift.NewTStandardClient(replies, thrift.NewTBinaryProtocolConf(transport, config))
}
