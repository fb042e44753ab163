package stack

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// KDC is the Kerberos server.
// Its folder has krb5.conf, and a keytab whose first key is that of the user etl.
// The keytab also has brief, whose tickets last three seconds, analyst@OFFICE.TEST,
// and rc4 and sha2, who have only keys of those types.
const KDC = "kdc"

const (
	realm       = "HIVEBRIDGE.TEST"
	officeRealm = "OFFICE.TEST" // of users only, whom the servers' realm trusts
)

// firstNameOnly is the rule by which Hadoop finds the user of a principal, in either realm.
const firstNameOnly = "RULE:[1:$1] RULE:[2:$1]"

var krb5kdc = tool{
	title:       "MIT Kerberos",
	program:     "krb5kdc",
	versionFlag: "-?",
	version:     "usage",
	apt:         "sudo apt-get install krb5-kdc krb5-admin-server libkrb5-dev",
	dnf:         "sudo dnf install krb5-server krb5-devel",
	brew:        "brew install krb5",
}

// realmSetup creates the realms' databases, their principals and the keytab.
var realmSetup = []string{
	"kdb5_util create -s -P loopback",
	"kadmin.local addprinc -randkey +requires_preauth etl",
	"kadmin.local addprinc -randkey -maxlife 3s brief",
	"kadmin.local addprinc -randkey hive/localhost",
	"kadmin.local addprinc -randkey HTTP/localhost",
	"kadmin.local addprinc -randkey hdfs/localhost",
	"kadmin.local ktadd -k keytab etl brief hive/localhost HTTP/localhost hdfs/localhost",
	// Hive's sessions get AES-256, so both sizes of key are tried.
	"kadmin.local setstr hdfs/localhost session_enctypes aes128-cts",
	"kadmin.local addprinc -randkey +requires_preauth rc4",
	"kadmin.local ktadd -k keytab -e arcfour-hmac:normal rc4",
	"kadmin.local addprinc -randkey +requires_preauth sha2",
	"kadmin.local ktadd -k keytab -e aes256-sha2:normal sha2",

	"kdb5_util -r " + officeRealm + " create -s -P loopback",
	"kadmin.local -r " + officeRealm + " addprinc -randkey +requires_preauth analyst",
	"kadmin.local -r " + officeRealm + " ktadd -k keytab analyst",

	// One realm trusts another if both know this principal's key.
	"kadmin.local addprinc -pw loopback krbtgt/" + realm + "@" + officeRealm,
	"kadmin.local -r " + officeRealm + " addprinc -pw loopback krbtgt/" + realm + "@" + officeRealm,
}

func kdcProcess() process {
	return process{name: KDC, offset: compatOffset, command: kdcCommand, ready: listening}
}

func kdcCommand(ctx context.Context, s *Stack, p process) ([]string, error) {
	program, err := s.need(ctx, krb5kdc)
	if err != nil {
		return nil, err
	}

	config := s.placeholders(p).Replace(string(embedded("settings/krb5.conf")))
	if err := os.WriteFile(s.runPath(p.name, "krb5.conf"), []byte(config), 0o600); err != nil {
		return nil, err
	}

	for _, line := range realmSetup {
		argv := strings.Fields(line)
		argv[0] = filepath.Join(filepath.Dir(program), argv[0]) // the tools lie beside the server
		if err := s.runSetup(ctx, p, argv); err != nil {
			return nil, err
		}
	}

	const stayInForeground = "-n"
	return []string{program, stayInForeground, "-r", realm, "-r", officeRealm}, nil
}
