//go:build !kerberos

package hs2

import "errors"

func checkKerberos() error {
	return errors.New("the server needs Kerberos, and this program was built without it: " +
		"build with CGO_ENABLED=1 and -tags kerberos")
}
