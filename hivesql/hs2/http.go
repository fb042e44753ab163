package hs2

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gosasl"
)

// An httpLink sends each call as one POST.
type httpLink struct {
	server *server
	url    string
	client *http.Client
}

func (v *server) dialHTTP() *httpLink {
	scheme := "http://"
	if v.TLS != nil {
		scheme = "https://"
	}
	client := &http.Client{
		// We close idle connections before a server would, since a POST that meets a closed one is not sent again.
		Transport: &http.Transport{TLSClientConfig: v.TLS.Clone(), IdleConnTimeout: 15 * time.Second, TLSHandshakeTimeout: v.ConnectTimeout},
		// A redirect could lead the password to another host, or out of TLS.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	if !v.noCookies {
		client.Jar, _ = cookiejar.New(nil) // it never fails
	}
	return &httpLink{v, scheme + v.address + "/" + strings.TrimPrefix(cmp.Or(v.httpPath, "cliservice"), "/"), client}
}

// httpError is an answer other than 200.
type httpError struct{ status, url string }

func (e *httpError) Error() string {
	if strings.HasPrefix(e.status, "404") || strings.HasPrefix(e.status, "405") {
		return fmt.Sprintf("%s answered %s: check httpPath", e.url, e.status)
	}
	return e.url + " answered " + e.status
}

func (l *httpLink) Call(ctx context.Context, method string, args, result thrift.TStruct) (thrift.ResponseMeta, error) {
	ctx, cancel := withReplyTimeout(ctx, l.server.ReplyTimeout)
	defer cancel()
	exchange := &exchange{TMemoryBuffer: thrift.NewTMemoryBuffer(), post: func(body []byte) (*http.Response, error) { return l.post(ctx, body) }}
	meta, err := newClient(exchange).Call(context.WithoutCancel(ctx), method, args, result)
	if exchange.reply != nil {
		_, _ = io.CopyN(io.Discard, exchange.reply, chunkSize) // to its end, so that the connection is used again
		_ = exchange.reply.Close()
	}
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
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	_ = response.Body.Close()
	switch {
	case response.StatusCode != http.StatusUnauthorized:
		return nil, &httpError{response.Status, l.url}
	case l.server.principal != "":
		return nil, fmt.Errorf("%w by Kerberos: %s", errLogin, response.Status)
	case strings.HasPrefix(response.Header.Get("WWW-Authenticate"), "Negotiate"):
		return nil, fmt.Errorf("%w: it wants Kerberos, so add ;principal=hive/_HOST@REALM", errLogin)
	}
	return nil, fmt.Errorf("%w of user %q: %s", errLogin, l.server.User, response.Status)
}

// authorize sends credentials every time. The server looks at them only when the cookie has expired.
func (l *httpLink) authorize(request *http.Request) error {
	v := l.server
	if request.Header.Get("Authorization") != "" {
		return nil
	}
	if v.principal == "" {
		request.SetBasicAuth(v.User, v.Password)
		return nil
	}
	host, _, _ := net.SplitHostPort(v.address)
	service, rest := v.servicePrincipal(request.Context(), host)
	mechanism, err := gosasl.NewGSSAPIMechanism(service)
	if err != nil {
		return err
	}
	client := gosasl.NewSaslClient(rest, mechanism)
	defer client.Dispose()
	token, err := client.Start()
	if err != nil {
		return fmt.Errorf("%w by Kerberos (has kinit been run?): %w", errLogin, err)
	}
	request.Header.Set("Authorization", "Negotiate "+base64.StdEncoding.EncodeToString(token))
	return nil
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
	if err == nil {
		e.reply = response.Body
	}
	return err
}

func (e *exchange) Read(p []byte) (int, error) { return e.reply.Read(p) }
