package hs2

import (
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
		"jdbc:hive2://h/;auth=delegationToken":         `"auth" must be one of`,
		"jdbc:hive2://h/;kerberosAuthType=fromSubject": "kinit",
	} {
		_, err := parseURL(url)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", url, err)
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
