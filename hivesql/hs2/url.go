package hs2

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/hivebridge/hivebridge/internal/kerberos"
)

const (
	defaultHivePort      = "10000"
	defaultZooKeeperPort = "2181"
	defaultNamespace     = "hiveserver2"
	defaultPairNamespace = "hs2ActivePassiveHA"
	// pairAttempts gives an active and passive pair the time to choose its active server.
	pairAttempts = 5
)

// OpenSession tells a setting from a variable by the prefix of its name.
const (
	settingPrefix  = "set:hiveconf:"
	variablePrefix = "set:hivevar:"
)

const (
	proxyUserSetting      = "hive.server2.proxy.user"
	externalLegacySetting = "hive.create.as.external.legacy"
	// Old URLs give these two options among their settings.
	transportModeSetting = "hive.server2.transport.mode"
	httpPathSetting      = "hive.server2.thrift.http.path"
)

var (
	urlParts = regexp.MustCompile(`(?is)^jdbc:hive2://` +
		`(?P<hosts>[^/;?#]*)` +
		`/?(?P<database>[^;?#]*)` +
		`(?P<options>[^?#]*)` +
		`\??(?P<settings>[^#]*)` +
		`#?(?P<variables>.*)$`)
	hostPort = regexp.MustCompile(`^([\w.-]+|\[[[:xdigit:]:.]+\])(?::(\d{1,5}))?$`)
)

// parseURL reads jdbc:hive2://hosts/database;options?settings#variables. Its errors quote no value.
func parseURL(text string) (*target, error) {
	match := urlParts.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return nil, errors.New("the Hive URL must look like jdbc:hive2://host:10000/database")
	}
	part := func(name string) string { return match[urlParts.SubexpIndex(name)] }

	t := &target{
		database:        unescape(part("database")),
		settings:        map[string]string{},
		header:          http.Header{},
		retryPause:      time.Second,
		leastProtection: kerberos.Authentication,
		fetchRows:       maxFetchRows,
	}
	params := splitParams(part("options"), "")
	params = append(params, splitParams(part("settings"), settingPrefix)...)
	params = append(params, splitParams(part("variables"), variablePrefix)...)
	if err := t.setParams(params); err != nil {
		return nil, err
	}
	t.fillInDiscovery()

	// The hosts come last, since their default port depends on the options.
	return t, t.setHosts(part("hosts"))
}

// A param is one key=value of a URL.
type param struct {
	prefix   string // settingPrefix, variablePrefix, or none for an option
	key      string
	value    string
	hasValue bool
}

func splitParams(list, prefix string) []param {
	var params []param
	for item := range strings.SplitSeq(list, ";") {
		if strings.TrimSpace(item) == "" {
			continue
		}
		key, value, hasValue := strings.Cut(item, "=")
		key = strings.TrimSpace(key)
		params = append(params, param{prefix: prefix, key: key, value: unescape(value), hasValue: hasValue})
	}
	return params
}

// unescape leaves a text as it is if it has a % that starts no escape.
func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

func (t *target) setParams(params []param) error {
	afterPassword := false
	for _, p := range params {
		err := t.setParam(p)
		if errors.Is(err, errUnknownOption) && afterPassword {
			// The key is not quoted, since it may be the rest of the password.
			return errors.New("the Hive URL has an unknown option after the password: " +
				"in a password, write ; ? # as %3B %3F %23")
		}
		if err != nil {
			return fmt.Errorf("the Hive URL's option %.60q %w", p.key, err)
		}
		if strings.EqualFold(p.key, "password") {
			afterPassword = true
		}
	}
	return nil
}

func (t *target) setParam(p param) error {
	if p.key == "" || !p.hasValue {
		return errUnknownOption
	}
	if p.prefix == "" || p.key == transportModeSetting || p.key == httpPathSetting {
		return t.setOption(p.key, p.value)
	}
	t.settings[p.prefix+p.key] = p.value
	return nil
}

// fillInDiscovery sets the defaults that depend on the mode of discovery.
func (t *target) fillInDiscovery() {
	switch t.discovery {
	case anyServer:
		t.namespace = cmp.Or(t.namespace, defaultNamespace)
	case activeServer:
		t.namespace = cmp.Or(t.namespace, defaultPairNamespace)
		t.attempts = cmp.Or(t.attempts, pairAttempts)
	}
	t.attempts = max(t.attempts, 1)
}

func (t *target) setHosts(list string) error {
	defaultPort := defaultHivePort
	if t.discovery != noDiscovery {
		defaultPort = defaultZooKeeperPort
	}

	for address := range strings.SplitSeq(list, ",") {
		match := hostPort.FindStringSubmatch(strings.TrimSpace(address))
		if match == nil {
			return errors.New("the Hive URL must name host:port after //, and any user as ;user=name")
		}
		host := strings.Trim(match[1], "[]")
		port := cmp.Or(match[2], defaultPort)
		t.hosts = append(t.hosts, net.JoinHostPort(host, port))
	}
	return nil
}
