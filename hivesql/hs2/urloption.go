package hs2

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hivebridge/hivebridge/internal/kerberos"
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
		err = t.setAuth(value)
	case "jwt":
		t.usesJWT = true
		t.jwt = value

	case "principal":
		t.principal = value
	case "kerberosprincipal":
		t.KerberosPrincipal = value
	case "kerberoskeytab":
		t.KerberosKeytab = value
	case "saslqop", "sasl.qop":
		err = t.setQOP(value)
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
	case "requesttrack":
		t.tracksRequests, err = isFirstOf(value, "true", "false")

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
		t.fetchRows, err = parseCount(value)
		t.fetchRows = cmp.Or(t.fetchRows, maxFetchRows)
	case "retries":
		t.attempts, err = parseCount(value)
	case "retryinterval":
		t.retryPause, err = parseMilliseconds(value)
	case "sockettimeout":
		t.ReplyTimeout, err = parseMilliseconds(value)
	case "thrift.client.max.message.size":
		// It raises the limit of Java's driver. Ours is higher already, and large replies go to disk.
		_, err = parseCount(value)

	case proxyUserSetting:
		t.settings[proxyUserSetting] = value
	case "applicationname":
		t.settings[variablePrefix+"wmapp"] = value
	case "wmpool":
		t.settings[variablePrefix+"wmpool"] = value
	case "hivecreateasexternallegacy":
		t.settings[settingPrefix+externalLegacySetting] = strings.ToLower(value)
		_, err = isFirstOf(value, "true", "false")

	case "twoway", "zookeepersslenable":
		if !strings.EqualFold(value, "false") {
			err = refuseOption(key)
		}

	default:
		err = cmp.Or(refuseOption(key), t.setHeaderOrCookie(key, value))
	}
	return err
}

func (t *target) setAuth(mode string) error {
	switch strings.ToLower(strings.TrimSpace(mode)) {
	case "none", "plain", "ldap", "custom", "kerberos":
		// To a client the first four are the same, and it is the principal that turns Kerberos on.
	case "nosasl":
		t.noSASL = true
	case "jwt":
		t.usesJWT = true
	case "delegationtoken":
		return errors.New("cannot be delegationToken: run kinit, or write kerberosKeytab=/path/user.keytab")
	case "browser", "token":
		return errors.New("cannot be browser or token, which need a browser: use a password, Kerberos or a JWT")
	default:
		return errors.New("must be one of noSasl, none, plain, ldap, custom, kerberos, jwt")
	}
	return nil
}

func (t *target) setQOP(qop string) error {
	switch strings.ToLower(strings.TrimSpace(qop)) {
	case "auth":
		t.leastProtection = kerberos.Authentication
	case "auth-int":
		t.leastProtection = kerberos.Integrity
	case "auth-conf":
		t.leastProtection = kerberos.Privacy
	default:
		return errors.New("must be one of auth, auth-int, auth-conf")
	}
	return nil
}

func (t *target) setDiscoveryMode(mode string) error {
	switch strings.ToLower(strings.TrimSpace(mode)) {
	case "none":
		t.discovery = noDiscovery
	case "zookeeper":
		t.discovery = anyServer
	case "zookeeperha":
		t.discovery = activeServer
	default:
		return errors.New("must be one of zooKeeper, zooKeeperHA, none")
	}
	return nil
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

// parseCount gives zero for a number below that. In JDBC both ask for the default.
func parseCount(value string) (int, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(value), 10, 32)
	if err != nil {
		return 0, errors.New("must be a whole number")
	}
	return int(max(n, 0)), nil
}

func parseMilliseconds(value string) (time.Duration, error) {
	n, err := parseCount(value)
	return time.Duration(n) * time.Millisecond, err
}
