package stack

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The variations of Hive that `make compat` tries. Those that check passwords know etl, with the password "a b+c".
// Those with TLS leave ca.pem in their folder.
const (
	Hive2        = "hive2"
	Spark        = "spark"
	NoSASL       = "hive-nosasl"
	TLS          = "hive-tls"  // with passwords, and listed in HBase's ZooKeeper
	HTTP         = "hive-http" // with passwords
	HTTPS        = "hive-https"
	Kerberos     = "hive-kerberos"
	KerberosHTTP = "hive-kerberos-http"
)

type settings = map[string]string

var (
	overHTTP  = settings{"hive.server2.transport.mode": "http", "hive.server2.thrift.http.port": "{port}", "hive.server2.thrift.http.path": "gateway/hive"}
	overTLS   = settings{"hive.server2.use.SSL": "true", "hive.server2.keystore.path": "{dir}/keys.jks", "hive.server2.keystore.password": "loopback"}
	passwords = settings{"hive.server2.authentication": "CUSTOM", "hive.server2.custom.authentication.class": "Passwords"}
	listed    = settings{"hive.server2.support.dynamic.service.discovery": "true", "hive.zookeeper.quorum": "127.0.0.1:{zookeeper}"}
	tickets   = settings{
		"hive.server2.authentication": "KERBEROS", "hadoop.security.authentication": "kerberos", "hive.server2.thrift.sasl.qop": "auth-int",
		"hive.server2.authentication.kerberos.principal": "hive/localhost@" + realm, "hive.server2.authentication.kerberos.keytab": "{kdc}/keytab",
		"yarn.resourcemanager.principal":               "hive/localhost@" + realm,
		"hive.server2.authentication.spnego.principal": "HTTP/localhost@" + realm, "hive.server2.authentication.spnego.keytab": "{kdc}/keytab",
	}
)

func compatServices() map[string]service {
	all, offset := map[string]service{}, compatOffset
	add := func(name, options string, j javaServer, first ...process) {
		offset++
		p := j.asHive(name, offset)
		if len(first) > 0 {
			p.after = first[0].name
		}
		variable := strings.ToUpper(strings.ReplaceAll(name, "-", "_")) + "_URL"
		all[name] = service{append(first, p), variable, "jdbc:hive2://%s/default" + options}
	}
	const viaHTTP, principal = ";transportMode=http;httpPath=gateway/hive", ";principal=hive/_HOST@" + realm
	old := hiveServer(settings{"hive.in.tez.test": "false"})
	old.pom = "hive2"
	add(Hive2, "", old)
	add(NoSASL, ";auth=noSasl", variation(settings{"hive.server2.authentication": "NOSASL"}))
	add(TLS, ";ssl=true", variation(overTLS, passwords, listed), hbaseProcess())
	add(HTTP, viaHTTP, variation(overHTTP, passwords))
	add(HTTPS, viaHTTP+";ssl=true", variation(overHTTP, overTLS))
	add(Kerberos, principal, variation(tickets), kdcProcess())
	add(KerberosHTTP, viaHTTP+principal, variation(tickets, overHTTP), kdcProcess())
	all[Spark] = service{[]process{{name: Spark, offset: offset + 1, command: runSpark, ready: listening}}, "SPARK_URL", "jdbc:hive2://%s/default"}
	return all
}

func variation(layers ...settings) javaServer {
	j := hiveServer(settings{})
	for _, layer := range layers {
		maps.Copy(j.overrides, layer)
	}
	j.flags = append(j.flags, "-Djava.security.krb5.conf=../"+KDC+"/krb5.conf")
	j.setup = func(ctx context.Context, s *Stack, p process, java []string) error {
		if j.overrides["hive.server2.use.SSL"] != "" {
			if err := makeCertificate(ctx, s, p, java); err != nil {
				return err
			}
		}
		if j.overrides["hive.server2.authentication"] != "CUSTOM" {
			return nil
		}
		source, _ := files.ReadFile("settings/Passwords.groovy")
		if err := os.WriteFile(s.runPath(p.name, "Passwords.groovy"), source, 0o600); err != nil {
			return err
		}
		return s.prepare(ctx, p, append(java, "org.codehaus.groovy.tools.FileSystemCompiler", "-d", "conf", "Passwords.groovy"))
	}
	return j
}

func makeCertificate(ctx context.Context, s *Stack, p process, java []string) error {
	keytool := func(args string) error {
		return s.prepare(ctx, p, append(java, strings.Fields("sun.security.tools.keytool.Main -alias hive -keystore keys.jks -storepass loopback "+args)...))
	}
	if err := keytool("-genkeypair -keyalg RSA -keypass loopback -dname CN=localhost -ext san=dns:localhost,ip:127.0.0.1"); err != nil {
		return err
	}
	return keytool("-exportcert -rfc -file ca.pem")
}

var spark = tool{title: "Spark 3.5", program: "spark-submit", conda: "pyspark=3.5", onlyConda: true}

func runSpark(ctx context.Context, s *Stack, p process) ([]string, error) {
	program, javaErr := s.need(ctx, java)
	submit, err := s.need(ctx, spark)
	if err := errors.Join(javaErr, err); err != nil {
		return nil, err
	}
	jars, _ := filepath.Glob(filepath.Join(submit, "../../lib/python3*/site-packages/pyspark/jars"))
	if len(jars) == 0 {
		return nil, fmt.Errorf("found no jars beside %s", submit)
	}
	return []string{
		program, "-cp", filepath.Join(jars[0], "*"), "-Xmx2g", "-Dfile.encoding=UTF-8", "-Duser.timezone=UTC", "-Djava.net.preferIPv4Stack=true",
		"-Djava.io.tmpdir=" + s.runPath(p.name, "tmp"), "org.apache.spark.deploy.SparkSubmit", "--master", "local[2]",
		"--conf", "spark.ui.enabled=false", "--conf", "spark.sql.shuffle.partitions=2", "--conf", "spark.driver.host=127.0.0.1",
		"--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2", "spark-internal",
		"--hiveconf", "hive.server2.thrift.bind.host=127.0.0.1", "--hiveconf", "hive.server2.thrift.port=" + strconv.Itoa(s.port(p.offset)),
	}, nil
}
