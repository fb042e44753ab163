package hs2

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
)

// tlsConfig returns nil for plain text. Naming any certificate turns TLS on.
func (t *target) tlsConfig(given *tls.Config) (*tls.Config, error) {
	if given == nil && !t.ssl && t.caFile+t.certFile+t.keyFile == "" {
		return nil, nil
	}
	config := &tls.Config{}
	if given != nil {
		config = given.Clone()
	}
	if t.caFile != "" && config.RootCAs == nil {
		pem, err := os.ReadFile(t.caFile)
		if err != nil {
			return nil, fmt.Errorf("sslCA: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("sslCA: %s holds no PEM certificate: export one with `keytool -exportcert -rfc`", t.caFile)
		}
	}
	if t.certFile+t.keyFile != "" {
		pair, err := tls.LoadX509KeyPair(t.certFile, t.keyFile)
		if err != nil {
			return nil, fmt.Errorf("sslCert and sslKey: %w", err)
		}
		config.Certificates = append(config.Certificates, pair)
	}
	return config, nil
}
