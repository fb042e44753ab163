//go:build compat

package hdfsdir_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/realm"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hdfsdir"
	"github.com/hivebridge/hivebridge/transfer/hiveload"
)

// settingsOf returns a folder with the settings of one cluster, after replacing each old text with a new one.
func settingsOf(t *testing.T, cluster string, oldAndNew ...string) string {
	live.Address(t, stack.KerberosHDFS)
	servers, err := stack.Open(io.Discard)
	live.Must(t, err)
	site, err := os.ReadFile(filepath.Join(servers.File(stack.KerberosHDFS, cluster), "core-site.xml"))
	live.Must(t, err)
	return filepath.Dir(live.File(t, "core-site.xml", strings.NewReplacer(oldAndNew...).Replace(string(site))))
}

func open(t *testing.T, address string, opts *hdfsdir.Options) *hdfsdir.Client {
	t.Helper()
	client, err := hdfsdir.Open(t.Context(), address, opts)
	live.Must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// roundTrip writes a file of several blocks in the user's home, and reads it back. It returns the NameNode's address.
func roundTrip(t *testing.T, client *hdfsdir.Client) string {
	t.Helper()
	want := bytes.Repeat([]byte("0123456789\n"), 250_000)
	dir := live.Name()
	uri, err := client.Upload(t.Context(), dir, fstest.MapFS{"a": {Data: want}}, []string{"a"})
	live.Must(t, err)
	defer func() { live.Must(t, client.RemoveAll(t.Context(), dir)) }()

	remote, err := client.FS(t.Context(), dir)
	live.Must(t, err)
	if got, err := fs.ReadFile(remote, "a"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("read %d of %d bytes: %v", len(got), len(want), err)
	}
	return strings.TrimSuffix(uri, client.Home()+"/"+dir)
}

// A test whose name has AnyBuild is run with the build tag kerberos too.
func TestCompatKerberosInAnyBuildWorksWithEachProtection(t *testing.T) {
	realm.Join(t).Kinit("etl")
	for _, cluster := range stack.HDFSProtections() {
		t.Run(cluster, func(t *testing.T) {
			client := open(t, "", &hdfsdir.Options{ConfDir: settingsOf(t, cluster), User: "unused"})
			if client.Home() != "/user/etl" {
				t.Errorf("the home is %s", client.Home())
			}
			address := roundTrip(t, client)

			// A container may have only the address.
			roundTrip(t, open(t, address, &hdfsdir.Options{ConfDir: t.TempDir()}))
		})
	}
}

func TestCompatKerberosNeverTakesLessProtection(t *testing.T) {
	realm.Join(t).Kinit("etl")
	asking := func(setting, protections string) *hdfsdir.Options {
		name := setting + "</name>\n    <value>"
		return &hdfsdir.Options{ConfDir: settingsOf(t, "integrity", name+"integrity", name+protections)}
	}

	_, err := hdfsdir.Open(t.Context(), "", asking("hadoop.rpc.protection", "privacy"))
	live.WantError(t, err, "less protection", "hadoop.rpc.protection")
	_, err = hdfsdir.Open(t.Context(), "", asking("hadoop.rpc.protection", "private"))
	live.WantError(t, err, `hadoop.rpc.protection has "private"`)

	client := open(t, "", asking("dfs.data.transfer.protection", "privacy"))
	_, err = client.Upload(t.Context(), live.Name(), fstest.MapFS{"a": {Data: []byte("1")}}, []string{"a"})
	live.WantError(t, err, "negotiating data protection")
	roundTrip(t, open(t, "", asking("dfs.data.transfer.protection", "privacy, authentication")))
}

func TestCompatKerberosNamesTheCause(t *testing.T) {
	kdc := realm.Join(t)
	address := live.Address(t, stack.KerberosHDFS)
	_, err := hdfsdir.Open(t.Context(), address, &hdfsdir.Options{ConfDir: t.TempDir()})
	live.WantError(t, err, "Kerberos", "kinit")

	for principal, want := range map[string]string{
		"nn/_HOST":   "does not know the server's principal, nn/localhost@HIVEBRIDGE.TEST",
		"hive/_HOST": "refused a Kerberos ticket for hive/localhost@HIVEBRIDGE.TEST",
	} {
		conf := settingsOf(t, "authentication", "hdfs/_HOST", principal)
		_, err = hdfsdir.Open(t.Context(), "", &hdfsdir.Options{ConfDir: conf, KerberosKeytab: kdc.Keytab})
		live.WantError(t, err, want)
	}
}

func TestCompatKerberosClientsOutliveTheirTickets(t *testing.T) {
	kdc := realm.Join(t)
	conf := settingsOf(t, "privacy")
	withKeytab := open(t, "", &hdfsdir.Options{ConfDir: conf, KerberosPrincipal: "brief", KerberosKeytab: kdc.Keytab})
	kdc.Kinit("brief")
	withCache := open(t, "", &hdfsdir.Options{ConfDir: conf})
	reading, err := withCache.FS(t.Context(), "/")
	live.Must(t, err)
	time.Sleep(realm.BriefLife)

	before := kdc.Logins("brief")
	roundTrip(t, withKeytab)
	if kdc.Logins("brief") == before {
		t.Error("the keytab was not used again")
	}

	_, err = fs.ReadDir(reading, ".")
	live.Must(t, err)
	live.WantError(t, withCache.SetMode(t.Context(), "a", 0o700), "the ticket of brief", "expired at")
	kdc.Kinit("brief")
	live.Must(t, withCache.SetMode(t.Context(), "a", 0o700))
}

func TestCompatKerberosWaitsForASilentKDCOnlyAsLongAsItsContext(t *testing.T) {
	kdc := realm.Join(t)
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	live.Must(t, err)
	defer silent.Close()
	config := "[realms]\nHIVEBRIDGE.TEST = {\nkdc = " + silent.Addr().String() + "\n}"
	t.Setenv("KRB5_CONFIG", live.File(t, "krb5.conf", config))
	opts := &hdfsdir.Options{ConfDir: settingsOf(t, "privacy"), KerberosKeytab: kdc.Keytab}

	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	start := time.Now()
	_, err = hdfsdir.Open(ctx, "", opts)
	if took := time.Since(start); !errors.Is(err, context.DeadlineExceeded) || took > 1500*time.Millisecond {
		t.Errorf("%v, after %v", err, took)
	}
}

func TestCompatKerberosCarriesALoadThroughHDFSIntoHive(t *testing.T) {
	kdc := realm.Join(t)
	hive, err := hs2.Open(t.Context(), live.Address(t, stack.KerberosConf), &hs2.Options{KerberosKeytab: kdc.Keytab})
	live.Must(t, err)
	defer hive.Close()
	hdfs := open(t, "", &hdfsdir.Options{ConfDir: settingsOf(t, "privacy"), KerberosKeytab: kdc.Keytab})

	table := live.Name()
	location := roundTrip(t, hdfs) + "/user/" + table
	live.Must(t, hive.Exec(t.Context(),
		"CREATE TABLE "+table+" (id BIGINT, name STRING) STORED AS ORC LOCATION '"+location+"'"))
	defer func() { live.Must(t, hive.Exec(t.Context(), "DROP TABLE "+table)) }()

	schema := transfer.Schema{{Name: "id", Kind: transfer.KindInt}, {Name: "name", Kind: transfer.KindString}}
	rows := []transfer.Row{{transfer.Int(1), transfer.String("数\n")}, {transfer.Int(2), {}}}
	sink := hiveload.NewSink(hive, table, &hiveload.Options{HDFS: hdfs})
	_, err = transfer.Copy(t.Context(), sink, transfer.FromSlice(schema, rows), nil)
	live.Must(t, err)

	loaded, err := hive.QueryAll(t.Context(), "SELECT * FROM "+table)
	live.Must(t, err)
	live.Want(t, loaded, "1,数\n;2,NULL")
}

func TestCompatErasureCodingIsRefusedByName(t *testing.T) {
	opts := &hdfsdir.Options{ConfDir: settingsOf(t, "authentication"), KerberosKeytab: realm.Join(t).Keytab}
	client := open(t, "", opts)
	folder, err := client.FS(t.Context(), "/erasure-coded")
	live.Must(t, err)

	_, readErr := fs.ReadFile(folder, "file")
	files := fstest.MapFS{"a": {Data: []byte("1")}}
	_, writeErr := client.Upload(t.Context(), "/erasure-coded/new", files, []string{"a"})
	for _, err := range []error{readErr, writeErr} {
		live.WantError(t, err, "/erasure-coded/", "is erasure-coded")
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Error(err)
		}
	}

	if names, err := fs.Glob(folder, "*"); len(names) != 1 {
		t.Errorf("the folder has %v: %v", names, err)
	}
}
