package hs2

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gosasl"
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
	return &httpLink{server: s, url: scheme + s.address + "/" + path, client: client}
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
	request.Header.Set("X-XSRF-HEADER", "true")
	if err := l.authorize(request); err != nil {
		return nil, err
	}

	response, err := l.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, l.explainRefusal(response)
	}
	return response, nil
}

func (l *httpLink) explainRefusal(response *http.Response) error {
	switch {
	case response.StatusCode != http.StatusUnauthorized:
		return &httpError{code: response.StatusCode, status: response.Status, url: l.url}
	case l.server.principal != "":
		return fmt.Errorf("%w by Kerberos: %s", errLogin, response.Status)
	case strings.HasPrefix(response.Header.Get("WWW-Authenticate"), "Negotiate"):
		return errNeedsKerberos
	}
	return fmt.Errorf("%w of user %q: %s", errLogin, l.server.User, response.Status)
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

// authorize sends credentials every time. The server looks at them only when the cookie has expired.
func (l *httpLink) authorize(request *http.Request) error {
	if request.Header.Get("Authorization") != "" {
		return nil // the URL has given one
	}
	if l.server.principal == "" {
		request.SetBasicAuth(l.server.User, l.server.Password)
		return nil
	}

	token, err := l.kerberosToken(request.Context())
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Negotiate "+base64.StdEncoding.EncodeToString(token))
	return nil
}

func (l *httpLink) kerberosToken(ctx context.Context) ([]byte, error) {
	service, hostAndRealm := l.server.servicePrincipal(ctx)
	mechanism, err := gosasl.NewGSSAPIMechanism(service)
	if err != nil {
		return nil, err
	}
	client := gosasl.NewSaslClient(hostAndRealm, mechanism)
	defer client.Dispose()

	token, err := client.Start()
	if err != nil {
		return nil, kerberosFailed(err)
	}
	return token, nil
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
