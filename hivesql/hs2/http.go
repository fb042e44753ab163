package hs2

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"sync/atomic"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/hivebridge/hivebridge/internal/kerberos"
)

const (
	defaultHTTPPath = "cliservice"
	// idleTimeout is shorter than a server's, since a POST that meets a closed connection is not sent again.
	idleTimeout = 15 * time.Second
)

// An httpLink sends each call as one POST.
type httpLink struct {
	server *server
	url    string
	client *http.Client

	id         string // with the count of requests, it names each one in the server's log
	requests   atomic.Int64
	hasReplied atomic.Bool
}

func (s *server) dialHTTP() *httpLink {
	client := &http.Client{
		Transport: &http.Transport{
			TLSClientConfig:     s.TLS.Clone(),
			TLSHandshakeTimeout: s.ConnectTimeout,
			IdleConnTimeout:     idleTimeout,
		},
		// A redirect could lead the password to another host, or out of TLS.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	if !s.noCookies {
		client.Jar, _ = cookiejar.New(nil) // it never fails
	}

	scheme := "http://"
	if s.TLS != nil {
		scheme = "https://"
	}
	path := strings.TrimPrefix(cmp.Or(s.httpPath, defaultHTTPPath), "/")
	return &httpLink{server: s, url: scheme + s.address + "/" + path, client: client, id: rand.Text()}
}

func (l *httpLink) Call(ctx context.Context, method string, args, result thrift.TStruct) (thrift.ResponseMeta, error) {
	ctx, cancel := withReplyTimeout(ctx, l.server.ReplyTimeout)
	defer cancel()

	exchange := &exchange{
		TMemoryBuffer: thrift.NewTMemoryBuffer(),
		post:          func(body []byte) (*http.Response, error) { return l.post(ctx, body) },
	}
	meta, err := newClient(exchange).Call(context.WithoutCancel(ctx), method, args, result)
	exchange.closeReply()

	switch {
	case errors.Is(err, kerberos.ErrNoKDC):
		// It has the context's cause in it, and says who was silent.
	case err != nil && ctx.Err() != nil:
		err = context.Cause(ctx)
	case errors.Is(err, io.EOF):
		err = connectionFailed(err)
	}
	return meta, err
}

func (l *httpLink) post(ctx context.Context, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, l.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = l.server.header.Clone()
	request.Header.Set("Content-Type", "application/x-thrift")
	// A server may demand these, which a page in a browser cannot send.
	request.Header.Set("X-XSRF-HEADER", "true")
	request.Header.Set("X-CSRF-TOKEN", "true")
	if l.server.tracksRequests {
		request.Header.Set("X-Request-ID", fmt.Sprintf("HIVE_%s_%020d", l.id, l.requests.Add(1)))
	}
	return l.send(request)
}

// do returns a response only if it is a success. For a 401, it returns the error that unauthorized makes.
func (l *httpLink) do(request *http.Request, unauthorized func(*http.Response) error) (*http.Response, error) {
	response, err := l.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response, nil
	}

	_ = response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized {
		return nil, unauthorized(response)
	}
	return nil, &httpError{code: response.StatusCode, status: response.Status, url: l.url}
}

// An httpError is an answer other than 200 or 401.
type httpError struct {
	code   int
	status string
	url    string
}

func (e *httpError) Error() string {
	message := e.url + " answered " + e.status
	if e.code == http.StatusNotFound || e.code == http.StatusMethodNotAllowed {
		return message + ": check httpPath"
	}
	return message
}

func (l *httpLink) close() { l.client.CloseIdleConnections() }

// An exchange is the Thrift transport of one call: it gathers the request, and then reads the response.
type exchange struct {
	*thrift.TMemoryBuffer
	post  func([]byte) (*http.Response, error)
	reply io.ReadCloser
}

func (e *exchange) Flush(context.Context) error {
	response, err := e.post(e.Bytes()) //nolint:bodyclose // Call closes it
	if err != nil {
		return err
	}
	e.reply = response.Body
	return nil
}

func (e *exchange) Read(p []byte) (int, error) { return e.reply.Read(p) }

// closeReply reads the response to its end first, so that the connection is used again.
func (e *exchange) closeReply() {
	if e.reply != nil {
		_, _ = io.CopyN(io.Discard, e.reply, chunkSize)
		_ = e.reply.Close()
	}
}
