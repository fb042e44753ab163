package hs2

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/kerberos"
)

// negotiate is HTTP's name for a login by Kerberos.
const negotiate = "Negotiate"

// send adds credentials to every request. The server looks at them only when its cookie has expired.
func (l *httpLink) send(request *http.Request) (*http.Response, error) {
	switch s := l.server; {
	case request.Header.Get("Authorization") != "":
		// The URL has given one.
	case s.principal != "":
		return l.sendByKerberos(request)
	case s.usesJWT:
		request.Header.Set("Authorization", "Bearer "+s.jwt)
	default:
		request.SetBasicAuth(s.User, s.Password)
	}
	return l.do(request, l.explainUnauthorized)
}

func (l *httpLink) explainUnauthorized(response *http.Response) error {
	switch {
	case l.server.usesJWT:
		return fmt.Errorf("%w by JWT (has the token expired?): %s", errLogin, response.Status)
	case strings.HasPrefix(response.Header.Get("WWW-Authenticate"), negotiate):
		return errNeedsKerberos
	}
	return fmt.Errorf("%w of user %q: %s", errLogin, l.server.User, response.Status)
}

func (l *httpLink) sendByKerberos(request *http.Request) (*http.Response, error) {
	handshake, loginErr := l.server.startKerberos(request.Context())
	if loginErr != nil {
		if l.client.Jar == nil || len(l.client.Jar.Cookies(request.URL)) == 0 {
			return nil, loginErr
		}
		// The cookie lets a long statement outlive its ticket.
		return l.do(request, func(*http.Response) error { return loginErr })
	}

	request.Header.Set("Authorization", negotiate+" "+base64.StdEncoding.EncodeToString(handshake.Token))
	response, err := l.do(request, func(response *http.Response) error {
		return errkind.Mark(errLogin, handshake.Refused(response.Status))
	})
	if err != nil {
		return nil, err
	}
	if err := l.verifyServer(response, handshake); err != nil {
		_ = response.Body.Close()
		return nil, errkind.Mark(errLogin, err)
	}
	return response, nil
}

// verifyServer checks the server's proof, if it gives one. A gateway may, but HiveServer2 itself never does.
func (l *httpLink) verifyServer(response *http.Response, handshake *kerberos.Handshake) error {
	isFirstReply := !l.hasReplied.Swap(true)
	encoded, hasProof := strings.CutPrefix(response.Header.Get("WWW-Authenticate"), negotiate+" ")
	if hasProof {
		proof, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return errors.New("the server's proof of who it is is not in base64")
		}
		return handshake.Verify(proof)
	}

	if isFirstReply && l.server.TLS == nil {
		l.server.Logger.WarnContext(response.Request.Context(),
			"Hive has not proved who it is, as it never does over plain HTTP: use ssl=true, or the binary transport")
	}
	return nil
}
