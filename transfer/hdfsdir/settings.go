package hdfsdir

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/user"
	"strings"

	"github.com/colinmarc/hdfs/v2/hadoopconf"
)

const defaultNameNodePort = "8020"

// loadSettings reads Hadoop's settings from dir or, if that is empty, from the usual places.
func loadSettings(dir string) (hadoopconf.HadoopConf, error) {
	conf, err := readSettings(dir)
	if err != nil {
		return nil, fmt.Errorf("reading Hadoop's settings: %w", err)
	}

	// A value in XML may stand on a line of its own, and the library keeps the space around it.
	trimmed := hadoopconf.HadoopConf{}
	for name, value := range conf {
		trimmed[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return trimmed, nil
}

func readSettings(dir string) (hadoopconf.HadoopConf, error) {
	if dir == "" {
		return hadoopconf.LoadFromEnvironment()
	}
	// The library would take a missing folder for one without settings.
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	return hadoopconf.Load(dir)
}

func defaultAddress(conf hadoopconf.HadoopConf) (string, error) {
	address := cmp.Or(conf["fs.defaultFS"], conf["fs.default.name"])
	if address == "" || strings.HasPrefix(address, "file:") {
		return "", ErrNotConfigured
	}
	return address, nil
}

// findNameNodes returns the host:port of each NameNode at an address, and the name service if the address is one.
func findNameNodes(conf hadoopconf.HadoopConf, address string) (hosts []string, nameService string, err error) {
	address = strings.TrimSuffix(strings.TrimPrefix(address, "hdfs://"), "/")
	if strings.Contains(address, "/") {
		return nil, "", fmt.Errorf("%q is not the address of an HDFS: write host:port, or a name service", address)
	}
	if members := conf.NamenodesForNameservice(address); len(members) > 0 {
		return members, address, nil
	}

	for host := range strings.SplitSeq(address, ",") {
		host = strings.TrimSpace(host)
		if !strings.Contains(host, ":") {
			host = net.JoinHostPort(host, defaultNameNodePort)
		}
		hosts = append(hosts, host)
	}
	return hosts, "", nil
}

// userName returns the name that was given, or the default that [Options] describes.
func userName(given string) (string, error) {
	if name := cmp.Or(given, os.Getenv("HADOOP_USER_NAME")); name != "" {
		return name, nil
	}
	current, err := user.Current()
	if err != nil {
		return "", fmt.Errorf("set HADOOP_USER_NAME: %w", err)
	}
	return current.Username, nil
}
