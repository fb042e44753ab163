package stack

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
)

// The variations of Hive that `make compat` tries.
// Those that check passwords know the user etl, with the password "a b+c".
// Those with TLS leave ca.pem in their folder.
const (
	Hive2        = "hive2"
	Spark        = "spark"
	NoSASL       = "hive-nosasl" // the active server of a pair, in HBase's ZooKeeper
	TLS          = "hive-tls"    // with passwords, and listed in HBase's ZooKeeper
	HTTP         = "hive-http"   // with passwords
	HTTPS        = "hive-https"
	Kerberos     = "hive-kerberos" // with auth-int
	KerberosAuth = "hive-kerberos-auth"
	KerberosConf = "hive-kerberos-conf"
	KerberosHTTP = "hive-kerberos-http"
)

// The groups of settings that the variations combine.
var (
	withoutSASL = settings{
		"hive.server2.authentication": "NOSASL",
	}
	withHTTP = settings{
		"hive.server2.transport.mode":   "http",
		"hive.server2.thrift.http.port": "{port}",
		"hive.server2.thrift.http.path": "gateway/hive",
	}
	withTLS = settings{
		"hive.server2.use.SSL":           "true",
		"hive.server2.keystore.path":     "{dir}/keys.jks",
		"hive.server2.keystore.password": "loopback",
	}
	withPasswords = settings{
		"hive.server2.authentication":              "CUSTOM",
		"hive.server2.custom.authentication.class": "Passwords",
	}
	withDiscovery = settings{
		"hive.server2.support.dynamic.service.discovery": "true",
		"hive.zookeeper.quorum":                          "127.0.0.1:{zookeeper}",
	}
	withActivePassive = settings{
		"hive.server2.active.passive.ha.enable": "true",
	}
	withKerberos = settings{
		"hive.server2.authentication":                    "KERBEROS",
		"hadoop.security.authentication":                 "kerberos",
		"hive.server2.authentication.kerberos.principal": "hive/localhost@" + realm,
		"hive.server2.authentication.kerberos.keytab":    "{kdc}/keytab",
		"yarn.resourcemanager.principal":                 "hive/localhost@" + realm,
		"hive.server2.authentication.spnego.principal":   "HTTP/localhost@" + realm,
		"hive.server2.authentication.spnego.keytab":      "{kdc}/keytab",
		"hadoop.security.auth_to_local":                  firstNameOnly,

		// With these it can reach each cluster of KerberosHDFS.
		"dfs.namenode.kerberos.principal": "hdfs/localhost@" + realm,
		"hadoop.rpc.protection":           "privacy,integrity,authentication",
		"dfs.data.transfer.protection":    "privacy,integrity,authentication",
	}
)

// withQOP sets the one quality of protection that a server offers.
func withQOP(qop string) settings {
	return settings{"hive.server2.thrift.sasl.qop": qop}
}

// compatServices returns the variations of Hive, each on the next port after the KDC's, and HDFS with Kerberos.
func compatServices() map[string]service {
	// What a client's URL needs for each feature.
	const (
		httpOptions     = ";transportMode=http;httpPath=gateway/hive"
		tlsOptions      = ";ssl=true"
		kerberosOptions = ";principal=hive/_HOST@" + realm
	)

	all := map[string]service{}
	offset := compatOffset
	add := func(name, urlOptions string, server javaServer, needs ...process) {
		offset++
		hive := hiveProcess(name, offset, server)
		if len(needs) > 0 {
			hive.after = needs[0].name
		}
		all[name] = service{
			processes: append(needs, hive),
			variable:  strings.ToUpper(strings.ReplaceAll(name, "-", "_")) + "_URL",
			address:   hiveURL + urlOptions,
		}
	}

	hive2 := hiveServer(settings{"hive.in.tez.test": "false"})
	hive2.pom = "hive2"
	add(Hive2, "", hive2)
	oneOfAPair := withRegistryJar(variation(withoutSASL, withDiscovery, withActivePassive))
	add(NoSASL, ";auth=noSasl", oneOfAPair, hbaseProcess())
	add(TLS, tlsOptions, variation(withTLS, withPasswords, withDiscovery), hbaseProcess())
	add(HTTP, httpOptions, variation(withHTTP, withPasswords))
	add(HTTPS, httpOptions+tlsOptions, variation(withHTTP, withTLS))
	add(Kerberos, kerberosOptions, variation(withKerberos, withQOP("auth-int")), kdcProcess())
	add(KerberosHTTP, httpOptions+kerberosOptions, variation(withKerberos, withHTTP), kdcProcess())
	add(KerberosAuth, kerberosOptions, variation(withKerberos, withQOP("auth")), kdcProcess())
	add(KerberosConf, kerberosOptions, variation(withKerberos, withQOP("auth-conf")), kdcProcess())

	all[Spark] = service{
		processes: []process{sparkProcess(offset + 1)},
		variable:  "SPARK_URL",
		address:   hiveURL,
	}
	all[KerberosHDFS] = service{
		processes: []process{kdcProcess(), kerberosHDFSProcess()},
		variable:  "HDFS_KERBEROS_ADDR",
		address:   hostPort,
	}
	return all
}

// variation returns Hive 3 with the groups of settings, and with the files that they call for.
func variation(groups ...settings) javaServer {
	overrides := settings{}
	for _, group := range groups {
		maps.Copy(overrides, group)
	}

	server := hiveServer(overrides)
	server.flags = append(server.flags, "-Djava.security.krb5.conf=../"+KDC+"/krb5.conf")
	server.setup = func(ctx context.Context, s *Stack, p process, jvm []string) error {
		if overrides["hive.server2.use.SSL"] != "" {
			if err := makeCertificate(ctx, s, p, jvm); err != nil {
				return err
			}
		}
		switch overrides["hive.server2.authentication"] {
		case "CUSTOM":
			return compileClass(ctx, s, p, jvm, "Passwords.groovy")
		case "KERBEROS":
			return compileClass(ctx, s, p, jvm, "SecureIOUtils.groovy")
		}
		return nil
	}
	return server
}

// withRegistryJar adds the jar with which the servers of a pair register. The usual Hive is spared its download.
// It changes the class path in place, since the command line is made before any setup.
func withRegistryJar(server javaServer) javaServer {
	server.setup = func(ctx context.Context, s *Stack, _ process, jvm []string) error {
		jar, err := s.classPath(ctx, "registry", jvm[0])
		classPath := slices.Index(jvm, "-cp") + 1
		jvm[classPath] = joinPaths(jvm[classPath], jar)
		return err
	}
	return server
}

// makeCertificate leaves a key in keys.jks for the server, and its certificate in ca.pem for clients.
func makeCertificate(ctx context.Context, s *Stack, p process, jvm []string) error {
	const (
		keytool  = "sun.security.tools.keytool.Main -alias hive -keystore keys.jks -storepass loopback "
		generate = "-genkeypair -keyalg RSA -keypass loopback " +
			"-dname CN=localhost -ext san=dns:localhost,ip:127.0.0.1"
		export = "-exportcert -rfc -file ca.pem"
	)
	for _, action := range []string{generate, export} {
		argv := withArgs(jvm, strings.Fields(keytool+action)...)
		if err := s.runSetup(ctx, p, argv); err != nil {
			return err
		}
	}
	return nil
}

// compileClass puts a class into conf, which comes first on the server's class path.
func compileClass(ctx context.Context, s *Stack, p process, jvm []string, source string) error {
	if err := os.WriteFile(s.runPath(p.name, source), embedded("settings/"+source), 0o600); err != nil {
		return err
	}
	argv := withArgs(jvm, "org.codehaus.groovy.tools.FileSystemCompiler", "-d", "conf", source)
	return s.runSetup(ctx, p, argv)
}
