//go:build kerberos

package hs2

import (
	"fmt"

	"github.com/beltran/gssapi"
)

// checkKerberos tries the library first, because gosasl ends the process if it cannot load it.
func checkKerberos() error {
	library, err := gssapi.Load(&gssapi.Options{})
	if err != nil {
		return fmt.Errorf("loading libgssapi_krb5.so, which comes with Kerberos's development package: %w", err)
	}
	return library.Unload()
}
