package hs2

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

var errUnknownOption = errors.New("is not known: options are name=value, settings go after ? and variables after #")

// setOption takes one option of a URL. Its error reads on from the option's name.
func (t *target) setOption(key, value string) (err error) {
	switch strings.ToLower(key) {
	case "user":
		t.User = value
	case "password":
		t.Password = value
	case "auth":
		t.noSASL, err = isFirstOf(value, "noSasl", "none", "plain", "ldap", "custom", "kerberos")
	case "principal":
		t.principal = value
	case "saslqop", "sasl.qop":
		t.qop = strings.ToLower(value)
		_, err = isFirstOf(value, qopNone, qopSigned, qopEncrypted)
	case "kerberosenablecanonicalhostnamecheck":
		t.exactHost, err = isFirstOf(value, "false", "true")

	case "transportmode", transportModeSetting:
		t.http, err = isFirstOf(value, "http", "binary")
	case "httppath", httpPathSetting:
		t.httpPath = value
	case "cookieauth":
		t.noCookies, err = isFirstOf(value, "false", "true")
	case "cookiename":
		// Every cookie is kept, whatever its name.

	case "ssl":
		t.ssl, err = isFirstOf(value, "true", "false")
	case "sslca":
		t.caFile = value
	case "sslcert":
		t.certFile = value
	case "sslkey":
		t.keyFile = value

	case "servicediscoverymode":
		err = t.setDiscoveryMode(value)
	case "zookeepernamespace":
		t.namespace = strings.Trim(value, "/")

	case "fetchsize":
		t.fetchRows, err = parsePositive(value)
	case "retries":
		t.attempts, err = parsePositive(value)
	case "sockettimeout":
		err = t.setSocketTimeout(value)

	case proxyUserSetting:
		t.settings[proxyUserSetting] = value
	case "applicationname":
		t.settings[variablePrefix+"wmapp"] = value
	case "wmpool":
		t.settings[variablePrefix+"wmpool"] = value

	case "ssltruststore", "truststorepassword", "truststoretype":
		err = errors.New("is for Java: export the CA with `keytool -exportcert -rfc`, and write sslCA=/path/ca.pem")
	case "twoway", "sslkeystore", "keystorepassword", "keystoretype":
		err = errors.New("is for Java: write sslCert=/path/cert.pem;sslKey=/path/key.pem")
	case "kerberosauthtype":
		err = errors.New("is for Java: run kinit, and leave it out")
	case "initfile":
		err = errors.New("is for Java: run the file with Session.Run, or put it at the top of the script")

	default:
		err = t.setHeaderOrCookie(key, value)
	}
	return err
}

func (t *target) setDiscoveryMode(mode string) error {
	usesZooKeeper, err := isFirstOf(mode, "zooKeeper", "none")
	if usesZooKeeper {
		t.namespace = cmp.Or(t.namespace, defaultNamespace)
	}
	return err
}

func (t *target) setSocketTimeout(value string) error {
	if value == "0" { // JDBC's "no limit", for which our default stands
		return nil
	}
	milliseconds, err := parsePositive(value)
	t.ReplyTimeout = time.Duration(milliseconds) * time.Millisecond
	return err
}

func (t *target) setHeaderOrCookie(key, value string) error {
	if name, ok := strings.CutPrefix(key, "http.header."); ok {
		t.header.Set(name, value)
		return nil
	}
	if name, ok := strings.CutPrefix(key, "http.cookie."); ok {
		cookies := t.header.Get("Cookie") + "; " + name + "=" + value
		t.header.Set("Cookie", strings.TrimPrefix(cookies, "; "))
		return nil
	}
	return errUnknownOption
}

// isFirstOf reports whether value is the first of the words. It fails if value is none of them.
func isFirstOf(value string, words ...string) (bool, error) {
	for i, word := range words {
		if strings.EqualFold(strings.TrimSpace(value), word) {
			return i == 0, nil
		}
	}
	return false, fmt.Errorf("must be one of %s", strings.Join(words, ", "))
}

func parsePositive(value string) (int, error) {
	n, err := strconv.ParseInt(value, 10, 32)
	if err != nil || n < 1 {
		return 0, errors.New("must be a number above zero")
	}
	return int(n), nil
}
