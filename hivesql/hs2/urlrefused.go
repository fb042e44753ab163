package hs2

import (
	"errors"
	"strings"
)

// refuseOption says why an option of Hive's JDBC driver cannot be honoured. It returns nil for any other.
func refuseOption(key string) error {
	switch strings.ToLower(key) {
	case "ssltruststore", "truststorepassword", "truststoretype", "trustmanagerfactoryalgorithm":
		return errors.New("is for Java: export the CA with `keytool -exportcert -rfc`, and write sslCA=/path/ca.pem")
	case "twoway", "sslkeystore", "keystorepassword", "keystoretype":
		return errors.New("is for Java: write sslCert=/path/cert.pem;sslKey=/path/key.pem")
	case "storepasswordpath":
		return errors.New("is for Java's key stores: write sslCA, or sslCert and sslKey")
	case "kerberosauthtype":
		return errors.New("is for Java: run kinit or write kerberosKeytab=/path/user.keytab, and leave it out")
	case "initfile":
		return errors.New("is for Java: run the file with Session.Run, or put it at the top of the script")
	case "mode":
		return errors.New("is for HPL/SQL, which is not supported: use Beeline")
	case "browserresponseport", "browserresponsetimeout", "browserdisablesslcheck":
		return errors.New("is for a login in a browser, which is not supported: use a password, Kerberos or a JWT")
	case "zookeepersslenable",
		"zookeeperkeystorelocation", "zookeeperkeystorepassword", "zookeeperkeystoretype",
		"zookeepertruststorelocation", "zookeepertruststorepassword", "zookeepertruststoretype":
		return errors.New("is for TLS to ZooKeeper, which is not supported: name the servers themselves, with commas")
	}
	return nil
}
