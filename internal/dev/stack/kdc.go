package stack

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// KDC is the Kerberos server.
// Its folder has krb5.conf, and a keytab whose first key is that of the user etl.
const KDC = "kdc"

const realm = "HIVEBRIDGE.TEST"

var krb5kdc = tool{
	title:       "MIT Kerberos",
	program:     "krb5kdc",
	versionFlag: "-?",
	version:     "usage",
	apt:         "sudo apt-get install krb5-kdc krb5-admin-server libkrb5-dev",
	dnf:         "sudo dnf install krb5-server krb5-devel",
	brew:        "brew install krb5",
}

// realmSetup creates the realm's database, its principals and their keytab.
var realmSetup = []string{
	"kdb5_util create -s -P loopback",
	"kadmin.local addprinc -randkey etl",
	"kadmin.local addprinc -randkey hive/localhost",
	"kadmin.local addprinc -randkey HTTP/localhost",
	"kadmin.local ktadd -k keytab etl hive/localhost HTTP/localhost",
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
	return []string{program, stayInForeground}, nil
}
