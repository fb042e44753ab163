package hs2

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A target is all that a URL and Options say about reaching a server.
type target struct {
	Options
	hosts     []string // servers, or ZooKeeper's
	namespace string   // in ZooKeeper; empty without discovery
	database  string
	settings  map[string]string // as OpenSession takes them
	attempts  int
	fetchRows int

	noSASL    bool
	principal string
	qop       string
	exactHost bool // the principal takes the host as written

	http      bool
	httpPath  string
	header    http.Header
	noCookies bool

	ssl                       bool
	caFile, certFile, keyFile string
}

var (
	urlParts = regexp.MustCompile(`(?is)^jdbc:hive2://([^/;?#]*)/?([^;?#]*)([^?#]*)\??([^#]*)#?(.*)$`)
	hostPort = regexp.MustCompile(`^([\w.-]+|\[[[:xdigit:]:.]+\])(?::(\d{1,5}))?$`)
)

// parseURL reads jdbc:hive2://hosts/database;options?settings#variables. Its errors quote no value.
func parseURL(text string) (*target, error) {
	m := urlParts.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return nil, errors.New("the Hive URL must look like jdbc:hive2://host:10000/database")
	}
	t := &target{database: unescape(m[2]), settings: map[string]string{}, header: http.Header{}, attempts: 1, fetchRows: maxFetchRows}
	afterPassword := false
	for section, prefix := range []string{"", "set:hiveconf:", "set:hivevar:"} {
		for part := range strings.SplitSeq(m[3+section], ";") {
			key, value, ok := strings.Cut(part, "=")
			key, value = strings.TrimSpace(key), unescape(value)
			var err error
			switch {
			case key == "" && !ok:
				continue
			case !ok || key == "":
				err = errUnknownOption
			case section == 0 || key == "hive.server2.transport.mode" || key == "hive.server2.thrift.http.path":
				err = t.set(key, value)
			default:
				t.settings[prefix+key] = value
			}
			if errors.Is(err, errUnknownOption) && afterPassword {
				return nil, errors.New("the Hive URL has an unknown option after the password: in a password, write ; ? # as %3B %3F %23")
			} else if err != nil {
				return nil, fmt.Errorf("the Hive URL's option %.60q %w", key, err)
			}
			afterPassword = afterPassword || strings.EqualFold(key, "password")
		}
	}
	return t, t.setHosts(m[1])
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

func (t *target) setHosts(list string) error {
	port := "10000"
	if t.namespace != "" {
		port = "2181"
	}
	for host := range strings.SplitSeq(list, ",") {
		m := hostPort.FindStringSubmatch(strings.TrimSpace(host))
		if m == nil {
			return errors.New("the Hive URL must name host:port after //, and any user as ;user=name")
		}
		t.hosts = append(t.hosts, net.JoinHostPort(strings.Trim(m[1], "[]"), cmp.Or(m[2], port)))
	}
	return nil
}

var errUnknownOption = errors.New("is not known: options are name=value, settings go after ? and variables after #")

func (t *target) set(key, value string) (err error) {
	lower := strings.ToLower(key)
	switch lower {
	case "user":
		t.User = value
	case "password":
		t.Password = value
	case "auth":
		t.noSASL, err = choice(value, "noSasl", "none", "plain", "ldap", "custom", "kerberos")
	case "principal":
		t.principal = value
	case "saslqop", "sasl.qop":
		t.qop = strings.ToLower(value)
		_, err = choice(value, "auth", "auth-int", "auth-conf")
	case "kerberosenablecanonicalhostnamecheck":
		t.exactHost, err = choice(value, "false", "true")
	case "transportmode", "hive.server2.transport.mode":
		t.http, err = choice(value, "http", "binary")
	case "httppath", "hive.server2.thrift.http.path":
		t.httpPath = value
	case "cookieauth":
		t.noCookies, err = choice(value, "false", "true")
	case "cookiename": // every cookie is kept, whatever its name
	case "ssl":
		t.ssl, err = choice(value, "true", "false")
	case "sslca":
		t.caFile = value
	case "sslcert":
		t.certFile = value
	case "sslkey":
		t.keyFile = value
	case "servicediscoverymode":
		var on bool
		if on, err = choice(value, "zooKeeper", "none"); on {
			t.namespace = cmp.Or(t.namespace, "hiveserver2")
		}
	case "zookeepernamespace":
		t.namespace = strings.Trim(value, "/")
	case "fetchsize":
		t.fetchRows, err = positive(value)
	case "retries":
		t.attempts, err = positive(value)
	case "sockettimeout":
		if value != "0" {
			var ms int
			ms, err = positive(value)
			t.ReplyTimeout = time.Duration(ms) * time.Millisecond
		}
	case "hive.server2.proxy.user":
		t.settings[lower] = value
	case "applicationname":
		t.settings["set:hivevar:wmapp"] = value
	case "wmpool":
		t.settings["set:hivevar:wmpool"] = value
	default:
		return t.setOther(key, value)
	}
	return err
}

func (t *target) setOther(key, value string) error {
	if name, ok := strings.CutPrefix(key, "http.header."); ok {
		t.header.Set(name, value)
		return nil
	}
	if name, ok := strings.CutPrefix(key, "http.cookie."); ok {
		t.header.Set("Cookie", strings.TrimPrefix(t.header.Get("Cookie")+"; "+name+"="+value, "; "))
		return nil
	}
	switch strings.ToLower(key) {
	case "ssltruststore", "truststorepassword", "truststoretype":
		return errors.New("is for Java: export the CA with `keytool -exportcert -rfc`, and write sslCA=/path/ca.pem")
	case "twoway", "sslkeystore", "keystorepassword", "keystoretype":
		return errors.New("is for Java: write sslCert=/path/cert.pem;sslKey=/path/key.pem")
	case "kerberosauthtype":
		return errors.New("is for Java: run kinit, and leave it out")
	case "initfile":
		return errors.New("is for Java: run the file with Session.Run, or put it at the top of the script")
	}
	return errUnknownOption
}

// choice reports whether value is the first of the words.
func choice(value string, words ...string) (bool, error) {
	for i, word := range words {
		if strings.EqualFold(strings.TrimSpace(value), word) {
			return i == 0, nil
		}
	}
	return false, fmt.Errorf("must be one of %s", strings.Join(words, ", "))
}

func positive(value string) (int, error) {
	n, err := strconv.ParseInt(value, 10, 32)
	if err != nil || n < 1 {
		return 0, errors.New("must be a number above zero")
	}
	return int(n), nil
}
