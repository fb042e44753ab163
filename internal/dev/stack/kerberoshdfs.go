package stack

import (
	"context"
	"os"
	"strconv"
)

// KerberosHDFS is HDFS with Kerberos: a cluster for each of [HDFSProtections], all in one JVM.
// Its address is that of the first, which also has the erasure-coded file /erasure-coded/file.
// Its folder has a folder of settings for each cluster, named after the protection.
const KerberosHDFS = "hdfs-kerberos"

// HDFSProtections names the clusters of [KerberosHDFS]. The first three protect both calls and data so.
// The last has dfs.encrypt.data.transfer, the older way to encrypt data.
func HDFSProtections() []string {
	return []string{"authentication", "integrity", "privacy", "encrypted"}
}

const clustersScript = "clusters.js"

func kerberosHDFSProcess() process {
	server := javaServer{
		pom:      "hdfs",
		settings: "hdfs-kerberos",
		flags:    []string{"-Xmx1g", "-Xverify:none", quickStart, "-Djava.security.krb5.conf=../" + KDC + "/krb5.conf"},
		setup:    writeClusterFiles,
	}
	// Java 8 comes with this JavaScript shell, so the script needs no further jar.
	shell := []string{"jdk.nashorn.tools.Shell", clustersScript, "--"}

	return process{
		name:    KerberosHDFS,
		offset:  kerberosHDFSOffset,
		after:   KDC,
		command: server.command(withArgs(shell, HDFSProtections()...)...),
		ready:   logged("All clusters are ready"),
	}
}

// writeClusterFiles writes the script, and the settings that each cluster shares with its clients.
func writeClusterFiles(_ context.Context, s *Stack, p process, _ []string) error {
	properties := string(embedded("settings/hdfs-kerberos.properties"))
	for i, name := range HDFSProtections() {
		overrides := protectionSettings(name)
		overrides["fs.defaultFS"] = "hdfs://" + loopback(s.port(p.offset+i))
		overrides["hadoop.tmp.dir"] = "{dir}/hadoop-" + strconv.Itoa(i)
		site := siteXML(properties, overrides, s.placeholders(p))

		if err := os.Mkdir(s.runPath(p.name, name), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(s.runPath(p.name, name, "core-site.xml"), site, 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(s.runPath(p.name, clustersScript), embedded("settings/"+clustersScript), 0o600)
}

func protectionSettings(name string) settings {
	if name == "encrypted" {
		return settings{
			"dfs.encrypt.data.transfer":               "true",
			"dfs.encrypt.data.transfer.cipher.suites": "AES/CTR/NoPadding",
		}
	}
	return settings{
		"hadoop.rpc.protection":        name,
		"dfs.data.transfer.protection": name,
	}
}
