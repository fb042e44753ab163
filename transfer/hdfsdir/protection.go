package hdfsdir

import (
	"fmt"
	"strings"

	"github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"github.com/hivebridge/hivebridge/internal/kerberos"
)

// protections has Hadoop's names for SASL's qualities of protection.
var protections = map[string]kerberos.Protection{
	hdfs.DataTransferProtectionAuthentication: kerberos.Authentication,
	hdfs.DataTransferProtectionIntegrity:      kerberos.Integrity,
	hdfs.DataTransferProtectionPrivacy:        kerberos.Privacy,
}

// weakestProtection returns the least that a setting's list allows. Without a list, that is authentication.
func weakestProtection(conf hadoopconf.HadoopConf, setting string) (string, error) {
	if conf[setting] == "" {
		return hdfs.DataTransferProtectionAuthentication, nil
	}

	weakest := hdfs.DataTransferProtectionPrivacy
	for name := range strings.SplitSeq(strings.ToLower(conf[setting]), ",") {
		name = strings.TrimSpace(name)
		if protections[name] == 0 {
			return "", fmt.Errorf("%s has %q, which is not authentication, integrity or privacy", setting, name)
		}
		if protections[name] < protections[weakest] {
			weakest = name
		}
	}
	return weakest, nil
}

// protectData sets the least protection to take from a DataNode. The library looks only at its first offer.
func (c *Client) protectData(conf hadoopconf.HadoopConf, cluster hdfs.ServerDefaults) (err error) {
	const setting = "dfs.data.transfer.protection"
	switch {
	case cluster.EncryptDataTransfer || strings.EqualFold(conf["dfs.encrypt.data.transfer"], "true"):
		c.options.DataTransferProtection = hdfs.DataTransferProtectionPrivacy
		c.options.SkipSaslForPrivilegedDatanodePorts = false
	case conf[setting] != "" || !settingsNeedKerberos(conf):
		// Without the cluster's settings, a DataNode is taken to want SASL, unless its port shows that root runs it.
		c.options.DataTransferProtection, err = weakestProtection(conf, setting)
	}
	return err
}
