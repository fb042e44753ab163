package hs2

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseURL(t *testing.T) {
	got, err := parseURL(" jdbc:hive2://a,[::1]:7/sales;User=u;password=p%3B=q;auth=noSasl;" +
		"?mapred.job.queue.name=etl;x=1#d=2 ")
	if err != nil {
		t.Fatal(err)
	}

	if diff := cmp.Diff([]string{"a:10000", "[::1]:7"}, got.hosts); diff != "" {
		t.Error(diff)
	}
	if got.database != "sales" || got.User != "u" || got.Password != "p;=q" || !got.noSASL {
		t.Errorf("got %+v", got)
	}
	wantSettings := map[string]string{
		"set:hiveconf:mapred.job.queue.name": "etl",
		"set:hiveconf:x":                     "1",
		"set:hivevar:d":                      "2",
	}
	if diff := cmp.Diff(wantSettings, got.settings); diff != "" {
		t.Error(diff)
	}
}

func TestABadURLIsExplainedWithoutItsPassword(t *testing.T) {
	for url, want := range map[string]string{
		"hive://h;password=secret":                     "must look like",
		"jdbc:hive2://":                                "host:port",
		"jdbc:hive2://u:secret@h":                      ";user=name",
		"jdbc:hive2://u:secret/x@h":                    ";user=name",
		"jdbc:hive2://h/;password=a;secret":            "%3B",
		"jdbc:hive2://h/;password=a#secret":            "%23",
		"jdbc:hive2://h/;tez.queue.name=a":             "settings go after ?",
		"jdbc:hive2://h/;password=secret;ssl=yes":      "true, false",
		"jdbc:hive2://h/;trustStorePassword=secret":    "sslCA=",
		"jdbc:hive2://h/;auth=secret":                  `"auth" must be one of`,
		"jdbc:hive2://h/;kerberosAuthType=fromSubject": "kinit",
	} {
		_, err := parseURL(url)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

// Between them, the two lists have every option of Hive 4.0.1's JDBC driver.
func TestEachOptionOfTheJDBCDriverIsTakenOrRefusedByName(t *testing.T) {
	const taken = `retries=0 retryInterval=500 auth=noSasl auth=jwt jwt=t sasl.qop=auth saslQop=auth-conf user=u
		password=p principal=hive/_HOST@R kerberosEnableCanonicalHostnameCheck=false ssl=true twoWay=false
		transportMode=http hive.server2.transport.mode=http httpPath=p hive.server2.thrift.http.path=p
		serviceDiscoveryMode=none serviceDiscoveryMode=zooKeeper serviceDiscoveryMode=zooKeeperHA
		zooKeeperNamespace=n zooKeeperSSLEnable=false cookieAuth=false cookieName=c http.header.A=b http.cookie.a=b
		requestTrack=true fetchSize=0 fetchSize=100 wmPool=p applicationName=a ApplicationName=a socketTimeout=0
		hiveCreateAsExternalLegacy=true thrift.client.max.message.size=-1 hive.server2.proxy.user=u`
	for option := range strings.FieldsSeq(taken) {
		if _, err := parseURL("jdbc:hive2://h/;" + option); err != nil {
			t.Error(err)
		}
	}

	const refused = `auth=delegationToken auth=browser auth=token browserResponsePort=1 browserResponseTimeout=1
		browserDisableSslCheck=true kerberosAuthType=fromSubject sslTrustStore=f trustStorePassword=p
		trustStoreType=JKS trustManagerFactoryAlgorithm=a twoWay=true sslKeyStore=f keyStorePassword=p
		keyStoreType=JKS storePasswordPath=f zooKeeperSSLEnable=true zooKeeperKeystoreLocation=f
		zooKeeperKeystorePassword=p zooKeeperKeystoreType=JKS zooKeeperTruststoreLocation=f
		zooKeeperTruststorePassword=p zooKeeperTruststoreType=JKS initFile=f mode=hplsql`
	for option := range strings.FieldsSeq(refused) {
		name, _, _ := strings.Cut(option, "=")
		_, err := parseURL("jdbc:hive2://h/;" + option)
		if err == nil || errors.Is(err, errUnknownOption) || !strings.Contains(err.Error(), `"`+name+`"`) {
			t.Errorf("%s: %v", option, err)
		}
	}
}

func TestExternalLegacyBecomesASetting(t *testing.T) {
	target, err := parseURL("jdbc:hive2://h/;hiveCreateAsExternalLegacy=TRUE")
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"set:hiveconf:hive.create.as.external.legacy": "true"}
	if diff := cmp.Diff(want, target.settings); diff != "" {
		t.Error(diff)
	}
}

func TestTheURLChoosesAmongWhatADiscoveredServerTakes(t *testing.T) {
	const node = "hive.server2.thrift.bind.host=h;hive.server2.transport.mode=all;" +
		"hive.server2.thrift.port=1;hive.server2.thrift.http.port=2;" +
		"hive.server2.authentication=KERBEROS,LDAP;hive.server2.authentication.kerberos.principal=hive/h"
	for options, want := range map[string]string{
		"":                               "h:1 hive/h",
		";transportMode=http;password=p": "h:2 ",
	} {
		target, _ := parseURL("jdbc:hive2://zk/;serviceDiscoveryMode=zooKeeper" + options)
		if err := target.apply(&Options{}); err != nil {
			t.Fatal(err)
		}
		if s := target.parseNode(node); s.address+" "+s.principal != want {
			t.Errorf("%q gave %s and %q", options, s.address, s.principal)
		}
	}
}

func TestDiscoveryNeverTurnsTLSOff(t *testing.T) {
	target, _ := parseURL("jdbc:hive2://zk/;serviceDiscoveryMode=zooKeeper;ssl=true")
	if err := target.apply(&Options{}); err != nil {
		t.Fatal(err)
	}

	s := target.parseNode("hive.server2.thrift.bind.host=h;hive.server2.transport.mode=http;" +
		"hive.server2.thrift.http.port=1;hive.server2.use.SSL=false")
	if s.address != "h:1" || !s.http || s.TLS == nil || target.hosts[0] != "zk:2181" {
		t.Errorf("got %+v", s)
	}
}

func FuzzURL(f *testing.F) {
	f.Add("h:1,b/db;user=u;ssl=true?a=b#c=d", "p;w")
	f.Fuzz(func(t *testing.T, rest, password string) {
		target, err := parseURL("jdbc:hive2://" + rest)
		if err == nil && (len(target.hosts) == 0 || target.fetchRows < 1) {
			t.Fatalf("got %+v", target)
		}

		escaped := strings.NewReplacer("%", "%25", ";", "%3B", "?", "%3F", "#", "%23").Replace(password)
		target, err = parseURL("jdbc:hive2://h/;password=" + escaped + ";")
		if err != nil || target.Password != password {
			t.Fatalf("%q gave %+v, %v", password, target, err)
		}
	})
}
