package sqoop

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"strings"
)

// sslMode returns Connector/J's sslMode, or what its older parameters stand for. It is "" if the URL has none of them.
//
// In one point it is stricter than Connector/J 8, where useSSL=true alone allows plain text if the server has no TLS.
func sslMode(params map[string]string) string {
	is := func(name, value string) bool { return strings.EqualFold(params[name], value) }
	switch {
	case params["sslmode"] != "":
		return strings.ReplaceAll(strings.ToUpper(params["sslmode"]), "-", "_") // MariaDB writes verify-ca
	case is("usessl", "false") && !is("requiressl", "true"):
		return "DISABLED"
	case is("verifyservercertificate", "true"):
		return "VERIFY_CA"
	case is("usessl", "true") || is("requiressl", "true"):
		return "REQUIRED"
	}
	return ""
}

func (c *Connection) chooseTLS(params map[string]string) error {
	switch mode := sslMode(params); mode {
	case "DISABLED":
	case "", "PREFERRED":
		c.Config.TLSConfig = "preferred"
		c.Unverified = mode != ""
	case "REQUIRED":
		c.Config.TLSConfig = "skip-verify"
		c.Unverified = true
	case "VERIFY_CA":
		// Go's own check always includes the host's name, so ours takes its place.
		c.Config.TLS = &tls.Config{InsecureSkipVerify: true, VerifyConnection: verifyChain(nil)}
	case "VERIFY_IDENTITY", "VERIFY_FULL":
		c.Config.TLSConfig = "true"
	default:
		return errors.New("sslMode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY")
	}
	return nil
}

// verifyChain returns the check that one of the roots has signed the server's certificate. Nil is the system's.
func verifyChain(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		intermediates := x509.NewCertPool()
		for _, certificate := range state.PeerCertificates[1:] {
			intermediates.AddCert(certificate)
		}
		_, err := state.PeerCertificates[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: intermediates})
		return err
	}
}
